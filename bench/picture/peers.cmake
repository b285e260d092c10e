bench_link_if(oclet::picture oclet::picture PkgConfig::picture_codecs)
