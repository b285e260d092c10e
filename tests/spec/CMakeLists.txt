oclet_add_test_programs(spec)

# It compiles a kernel that nothing else needs, so `make test` leaves it to `make test-drivers`.
set_tests_properties(spec/alignment PROPERTIES LABELS long)
