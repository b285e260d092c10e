if(TARGET oclet::picture)
    oclet_add_example(card LINK oclet::picture m)
endif()
