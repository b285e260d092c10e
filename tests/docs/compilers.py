"""How a user would compile against the headers. The source comes from standard input."""
import os

from pages import ROOT

COMPILERS = {"c": [os.environ["CC"], "-std=c11", "-xc"], "cpp": [os.environ["CXX"], "-std=c++17", "-xc++"]}
FLAGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wno-missing-field-initializers", "-I.", f"-I{ROOT}/include",
         "-idirafter", os.environ["OPENCL_HEADERS"]]
# For <oclet/oclet.hpp>, which needs no warning turned off.
CXX20 = ["-std=c++20", "-Wmissing-field-initializers"]
if os.environ.get("OCLET_SANITIZE"):  # a program needs the sanitizers of the library that it links to
    FLAGS.append("-fsanitize=" + os.environ["OCLET_SANITIZE"])
