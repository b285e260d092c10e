add_library(image_model STATIC model.c)
target_link_libraries(image_model PUBLIC test_support)
oclet_add_test_programs(image image_model)
