/* Sub-devices, and the device of an MPI rank. */
#include "fake/fake.h"
#include "support/programs.h"

static oclet_device *const *parts;

// The compute units of each part, as in "4 4 ".
static const char *split(oclet_device *whole, oclet_split_desc desc) {
    size_t count;
    if (oclet_device_split(whole, &desc, &parts, &count) != OCLET_OK)
        return NULL;
    const char *units = "";
    for (size_t i = 0; i < count; i++) {
        assert_ptr_equal(oclet_device_get_info(parts[i])->parent, whole);
        assert_ptr_equal(oclet_device_adopt(oclet_device_handle(parts[i])), parts[i]);
        units = test_print("%s%u ", units, oclet_device_get_info(parts[i])->compute_units);
    }
    return units;
}

#define SPLIT(whole, ...) split(whole, (oclet_split_desc){__VA_ARGS__})

static oclet_device *server(void) {
    fake_add_device((fake_device){"Server", .type = CL_DEVICE_TYPE_CPU, .compute_units = 12, .numa_nodes = 2});
    return MADE(oclet_device_select(NULL));
}

TEST(a_device_splits_equally_by_counts_and_by_affinity) {
    oclet_device *whole = server();
    assert_null(oclet_device_get_info(whole)->parent);
    assert_string_equal(MADE(SPLIT(whole, .equally = 5)), "5 5 ");
    assert_string_equal(MADE(SPLIT(whole, .counts = LIST(uint32_t, 1, 8, 3))), "1 8 3 ");
    assert_string_equal(MADE(SPLIT(whole, .affinity = OCLET_AFFINITY_NUMA)), "6 6 ");
    assert_string_equal(MADE(SPLIT(whole, .affinity = OCLET_AFFINITY_ANY)), "6 6 ");
    assert_string_equal(MADE(SPLIT(parts[1], .equally = 3)), "3 3 ");
    assert_ok(oclet_context_close(oclet_context_create(&(oclet_context_desc){.devices = parts, .device_count = 2})));
    size_t listed;
    assert_ok(oclet_device_select_all(NULL, NULL, 0, &listed));
    assert_int_equal(listed, 1);
}

TEST(the_same_split_gives_the_same_parts_and_a_failed_one_is_forgotten) {
    oclet_device *whole = server();
    fake_fail_call("clCreateSubDevices", 2, CL_OUT_OF_HOST_MEMORY, false);
    assert_not_made(SPLIT(whole, .equally = 4), OCLET_ERROR_OUT_OF_MEMORY, "cannot split device \"Server\" equally");
    MADE(SPLIT(whole, .equally = 4));
    oclet_device *const *first = parts;
    assert_string_equal(MADE(SPLIT(whole, .counts = LIST(uint32_t, 4))), "4 ");
    for (int i = 0; i < 100; i++)
        assert_string_equal(MADE(SPLIT(whole, .equally = 4)), "4 4 4 ");
    assert_ptr_equal(parts, first);
}

TEST(a_split_that_cannot_be_says_why) {
    fake_add_device((fake_device){"Solid", .type = CL_DEVICE_TYPE_CPU});
    oclet_device *whole = server();
    assert_not_made(SPLIT(whole, 0), OCLET_ERROR_INVALID, "give one of");
    assert_not_made(SPLIT(whole, .equally = 1, .affinity = OCLET_AFFINITY_L2), OCLET_ERROR_INVALID, "give one of");
    assert_not_made(SPLIT(whole, .equally = 13), OCLET_ERROR_INVALID, "13 compute units", "has 12");
    assert_not_made(SPLIT(whole, .counts = LIST(uint32_t, UINT32_MAX, 2)), OCLET_ERROR_INVALID, "4294967297 compute");
    assert_not_made(SPLIT(whole, .counts = LIST(uint32_t, 1, 0, 1)), OCLET_ERROR_INVALID, "part 1 has no");
    assert_not_made(SPLIT(whole, .affinity = (oclet_affinity)7), OCLET_ERROR_INVALID, "not an oclet_affinity");
    assert_not_made(SPLIT(whole, .affinity = OCLET_AFFINITY_L2), OCLET_ERROR_UNSUPPORTED, "by L2 cache");
    assert_not_made(SPLIT(oclet_device_select(&(oclet_device_filter){"solid"}), .equally = 1), OCLET_ERROR_UNSUPPORTED,
                    "\"Solid\" cannot be split");
}

static const char *const rank_variables[] = {"SLURM_LOCALID", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK",
                                             "OMPI_COMM_WORLD_LOCAL_RANK"};

static void add_node(void) {
    for (size_t i = 0; i < COUNT_OF(rank_variables); i++)
        unsetenv(rank_variables[i]);
    static const char *const names[] = {"0", "1", "2"};
    fake_add_platform((fake_platform){"Maker's"});
    for (cl_uchar id = 0; id < 3; id++)
        fake_add_device((fake_device){names[id], .extensions = "cl_khr_pci_bus_info", .id = id});
    fake_add_platform((fake_platform){"Other"});
    fake_add_device((fake_device){"0 again", .extensions = "cl_khr_pci_bus_info"});
    fake_add_device((fake_device){"Integrated", .unified_memory = true});
    fake_add_device((fake_device){"Host", .type = CL_DEVICE_TYPE_CPU});
}

#define assert_chooses(selector, name)                                                                                 \
    assert_string_equal(oclet_label(MADE(oclet_device_select(&(oclet_device_filter){selector}))), name)

TEST(ranks_take_the_cards_of_the_best_kind_in_turn) {
    add_node();
    assert_chooses("rank", "0");
    for (int rank = 0; rank < 7; rank++) {
        setenv("OMPI_COMM_WORLD_LOCAL_RANK", test_print("%d", rank), 1);
        assert_chooses("rank", test_print("%d", rank % 3));
        assert_chooses("gpu: Rank", test_print("%d", rank % 3));
        assert_chooses("cpu:rank", "Host");
    }
    assert_not_made(oclet_device_select(&(oclet_device_filter){"accelerator:rank"}), OCLET_ERROR_NOT_FOUND, "its type");
}

TEST(every_launchers_rank_is_read_and_mpi_wins_over_slurm) {
    add_node();
    setenv("OCLET_DEVICE", "rank", 1);
    for (size_t i = 0; i < COUNT_OF(rank_variables); i++) {
        setenv(rank_variables[i], i % 2 ? "2" : "1", 1);
        assert_chooses(NULL, i % 2 ? "2" : "1");
    }
    setenv("OMPI_COMM_WORLD_LOCAL_RANK", "-1", 1);
    assert_not_made(oclet_device_select(NULL), OCLET_ERROR_INVALID, "OMPI_COMM_WORLD_LOCAL_RANK is \"-1\"");
}
