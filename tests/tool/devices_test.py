"""`oclet devices`, with clinfo and Python's own parsers as the references."""
import json
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser
from pathlib import Path

from support import FakeTest, ToolTest

# As fake_machine.c spells it, and with U+FFFD for each byte that is not UTF-8.
ODD_NAME = '<script>alert("&amp;")</script> %s caf\u00e9 \ufffd\ufffd \ufffd\ufffd\ufffd\ufffd \x1b[2J\n\u009b'


class Page(HTMLParser):
    """The tags that it uses, and {a row's first cell: its class and its other cells}."""

    def __init__(self, data):
        super().__init__()
        self.tags, self.rows, self.cells = set(), {}, []
        self.feed(data.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "tr":
            self.kind, self.cells = dict(attributes).get("class"), []
        if tag in ("th", "td"):
            self.cells.append([])

    def handle_data(self, data):
        if self.cells:
            self.cells[-1].append(data)

    def handle_endtag(self, tag):
        if tag == "tr":
            self.rows["".join(self.cells[0])] = (self.kind, self.cells[1:])
            self.cells = []


class Devices(FakeTest):
    def headings(self, *selector):
        return re.findall(r"(?m)^\S.*", self.oclet("devices", *selector).stdout.decode())

    def test_ranked_with_the_default_marked(self):
        self.assertEqual(self.headings(), ["0: Large GPU (default)", "1: Small GPU", "2: Many cores", "3: Backward"])

    def test_a_selector_keeps_the_numbers(self):
        self.assertEqual(self.headings("cpu"), ["2: Many cores"])
        self.assertEqual(self.headings("hard,gpu:1"), ["1: Small GPU"])
        for number, heading in enumerate(self.headings()):
            self.assertEqual(self.headings(number), [heading])

    def test_the_variable_moves_the_mark_and_hides_nothing(self):
        self.environment["OCLET_DEVICE"] = "cpu"
        self.assertEqual(self.headings(), ["0: Large GPU", "1: Small GPU", "2: Many cores (default)", "3: Backward"])

    def test_a_variable_that_matches_nothing_still_lists(self):
        self.environment["OCLET_DEVICE"] = "abacus"
        self.assertEqual(self.headings(), ["0: Large GPU", "1: Small GPU", "2: Many cores", "3: Backward"])
        self.assertIn('OCLET_DEVICE="abacus"', self.oclet("devices").message)

    def test_facts(self):
        listing = self.oclet("devices", "gpu").stdout.decode()
        for fact in ["Hard, OpenCL 3.0", "64 units at 1000 MHz", "1 GiB, 256 MiB a buffer, 32 KiB local", "doubles",
                     "ab010203-0405-0607-0809-0a0b0c0d0e00", "0000:3b:00.0"]:
            self.assertIn(fact, listing)

    def test_what_cannot_be_used_is_named(self):
        message = self.oclet("devices").message
        self.assertIn("platform Broken failed: CL_OUT_OF_RESOURCES", message)
        self.assertIn("Sleeping GPU (Hard) is not available", message)

    def test_no_match_says_why(self):
        result = self.oclet("devices", "abacus", status=1)
        self.assertIn('Large GPU (Hard): does not match "abacus"', result.message)
        self.assertEqual(result.stdout, b"")

    def test_run_takes_the_device_option_over_the_variable(self):
        self.environment["OCLET_DEVICE"] = "cpu"
        words = ["global int *to, int from", 0, "null", 0, "--repeat", 1]
        self.assertIn("on Many cores", self.copy(*words).message)
        self.assertIn("on Small GPU", self.copy(*words, "--device=1").message)
        self.assertIn("byte order", self.copy(*words, "--device", "backward", status=1).message)


class Reports(FakeTest):
    def document(self, *words):
        return json.loads(self.oclet("devices", "--json", *words).stdout.decode())

    def test_json(self):
        document = self.document()
        self.assertEqual([(each["number"], each["name"], each["default"]) for each in document["devices"]],
                         [(0, "Large GPU", True), (1, "Small GPU", False), (2, "Many cores", False),
                          (3, "Backward", False)])
        self.assertEqual(document["problems"],
                         ["platform Broken failed: CL_OUT_OF_RESOURCES", "Sleeping GPU (Hard) is not available"])
        self.assertEqual(self.document("cpu", "--all")["devices"], document["devices"][2:3])
        large, small = (each["properties"] for each in document["devices"][:2])
        self.assertEqual(large["CL_DEVICE_MAX_WORK_ITEM_SIZES"], [256, 256, 64])
        self.assertEqual(large["CL_DEVICE_EXTENSIONS"], ["cl_khr_device_uuid", "cl_khr_fp64"])
        self.assertEqual(large["CL_DEVICE_UUID_KHR"], "ab0102030405060708090a0b0c0d0e00")
        self.assertNotIn("CL_DEVICE_UUID_KHR", small)
        self.assertIsNone(large["CL_DEVICE_MAX_SAMPLERS"], "the fake refuses it")

    def test_missing_entry_points(self):
        self.environment["FAKE_ODD_DEVICE"] = "1"
        lists = {each["platform"]: each["missing_entry_points"] for each in self.document()["devices"]}
        self.assertEqual(lists["Hard"], ["clEnqueueNativeKernel"])
        header = re.sub(r"/\*.*?\*/", "", Path("/usr/include/CL/cl.h").read_text(), flags=re.S)
        newer = re.findall(r"(cl\w+)\([^;]*?_SUFFIX__VERSION_[23]_\d\w*;", header)
        self.assertCountEqual(lists[ODD_NAME], newer, "that platform has version 1.2")
        self.assertRegex(self.oclet("devices", "Large", "--all").stdout.decode(), "missing +clEnqueueNativeKernel\n")

    def test_text(self):
        text = self.oclet("devices", "0", "--all").stdout.decode()
        for line in [r"CL_DEVICE_GLOBAL_MEM_SIZE +1073741824 \(1 GiB\)", "CL_DEVICE_VENDOR_ID +0xfa4e",
                     "CL_DEVICE_MAX_WORK_ITEM_SIZES +256, 256, 64", "CL_DEVICE_MAX_SAMPLERS +not reported",
                     "CL_DEVICE_EXTENSIONS +cl_khr_device_uuid\n +cl_khr_fp64"]:
            self.assertRegex(text, f"(?m)^    {line}$")
        self.assertNotIn("Image formats", text)

    def test_page_has_the_devices_side_by_side(self):
        rows = Page(self.oclet("devices", "gpu", "--html").stdout).rows
        self.assertEqual(rows[""][1], [["0: Large GPU (default)"], ["1: Small GPU"]])
        self.assertEqual(rows["CL_DEVICE_MAX_COMPUTE_UNITS"], ("differs", [["64"], ["8"]]))
        self.assertEqual(rows["CL_DEVICE_ADDRESS_BITS"], ("same", [["64"], ["64"]]))
        self.assertEqual(rows["bus"], ("differs", [["\N{EN DASH}"], ["0000:3b:00.0"]]))

    def test_an_old_device_is_asked_nothing_newer(self):
        self.environment["FAKE_ODD_DEVICE"] = "1"
        [device] = self.document("script")["devices"]
        self.assertNotIn("CL_DEVICE_SVM_CAPABILITIES", device["properties"])
        self.assertEqual(device["properties"]["CL_DEVICE_GLOBAL_MEM_SIZE"], float(f"{2 ** 64:.6g}"))
        self.assertTrue(all("image2d_t" in each["read_only"] and not each["read_write"]
                            for each in device["image_formats"]))
        self.assertIn(("CL_RGBA", "CL_FLOAT"), [(each["order"], each["type"]) for each in device["image_formats"]])

    def test_a_drivers_text_stays_text(self):
        usual = Page(self.oclet("devices", "--html").stdout)
        self.environment["FAKE_ODD_DEVICE"] = "1"
        shown = re.sub("[\x1b\n\x9b]", " ", ODD_NAME)
        self.assertEqual(self.document("script")["devices"][0]["name"], ODD_NAME)
        page = Page(self.oclet("devices", "--html").stdout)
        self.assertEqual(page.tags, usual.tags)
        self.assertIn([shown], page.rows["CL_DEVICE_NAME"][1])
        for words in [[], ["--all"]]:
            self.assertIn(shown, self.oclet("devices", *words).stdout.decode())
        for words, status in [([], 0), (["abacus"], 1)]:
            self.assertNotRegex(self.oclet("devices", *words, status=status).stderr.decode(), "[\x1b\x9b]")

    def test_no_context_costs_only_the_formats(self):
        self.environment.update(FAKE_ODD_DEVICE="1", FAKE_FAILING_CALL="clCreateContext")
        document = self.document("script")
        self.assertEqual(document["devices"][0]["properties"]["CL_DEVICE_ADDRESS_BITS"], 64)
        self.assertRegex(document["problems"][0], "(?s)image formats .* CL_OUT_OF_RESOURCES")


class Advice(FakeTest):
    def advice(self, *words, **variables):
        self.environment.update(variables)
        result = self.oclet("devices", *words, status=1)
        self.assertEqual(result.stdout, b"")
        return result.message

    def test_no_loader(self):
        self.assertRegex(self.advice(OCLET_DRIVER="./missing.so"),
                         "(?s)no OpenCL loader.*missing.so.*ocl-icd-libopencl1.*pocl-opencl-icd")

    def test_no_platform(self):
        advice = self.advice("--json", FAKE_NOTHING="platform", OCL_ICD_VENDORS=".")
        self.assertRegex(advice, "(?s)no OpenCL platform.*OCL_ICD_VENDORS.*there is none.*nvidia-opencl-icd")
        self.assertNotIn("ocl-icd-libopencl1", advice)

    def test_each_registered_driver_is_explained(self):
        Path("gone.icd").write_text("libgone.so.1\r\n")
        Path("empty.icd").write_text("\n")
        Path("idle.icd").write_text(self.environment["OCLET_DRIVER"])
        advice = self.advice(FAKE_NOTHING="platform", OCL_ICD_VENDORS=".")
        for line in ["gone.icd .* does not load: libgone.so.1: ", "empty.icd names no library",
                     "idle.icd .* loads but offers no platform"]:
            self.assertRegex(advice, line)

    def test_the_variable_may_name_one_driver(self):
        Path("gone.icd").write_text("libgone.so.1\n")
        for chosen in ["gone.icd", "libgone.so.1"]:
            self.assertIn("does not load: libgone.so.1: ", self.advice(FAKE_NOTHING="platform", OCL_ICD_VENDORS=chosen))

    def test_no_device(self):
        self.assertRegex(self.advice("--html", FAKE_NOTHING="device"), "(?s)no OpenCL device.*render.*pocl-opencl-icd")

    def test_a_selector_that_matches_nothing_needs_none(self):
        self.assertNotIn("package", self.advice("abacus"))


class RealMachine(ToolTest):
    def test_there_is_one_default(self):
        self.assertEqual(self.oclet("devices").stdout.count(b" (default)\n"), 1)

    @staticmethod
    def spellings(value):
        """The ways in which clinfo might print it, without separators."""
        if isinstance(value, bool):
            return ["CL_TRUE" if value else "CL_FALSE"]
        if isinstance(value, int):
            return [str(value), hex(value)]
        if isinstance(value, list):
            return ["".join(RealMachine.spellings(item)[-isinstance(item, dict)] for item in value)]
        if isinstance(value, dict):
            return [RealMachine.spellings(value["name"])[0] + RealMachine.spellings(value["version"])[-1]]
        version = re.fullmatch(r"(\d+)\.(\d+)\.(\d+)", value)
        packed = [hex(int(version[1]) << 22 | int(version[2]) << 12 | int(version[3]))] if version else []
        return [re.sub("[ |;:-]", "", value)] + packed

    @unittest.skipUnless(shutil.which("clinfo"), "clinfo is not installed")
    def test_properties_agree_with_clinfo(self):
        device = json.loads(self.oclet("devices", "0", "--json").stdout)["devices"][0]
        ours = device["properties"]
        printed = subprocess.run(["clinfo", "--raw", "--all-props"], env=self.environment, check=True,
                                 capture_output=True, text=True).stdout
        devices = {}
        for owner, name, value in re.findall(r"(?m)^\[(.*/\d+)\] +(CL_\w+) *(.*)$", printed):
            devices.setdefault(owner, {})[name] = re.sub("[ |;:-]", "", value)
        theirs = next(each for each in devices.values() if each["CL_DEVICE_NAME"] in self.spellings(device["name"]))
        # The first three follow the free memory, and clinfo has a spelling of its own for the rest.
        apart = {"CL_DEVICE_GLOBAL_MEM_SIZE", "CL_DEVICE_MAX_MEM_ALLOC_SIZE", "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE",
                 "CL_DEVICE_PARTITION_TYPE", "CL_DEVICE_PARTITION_PROPERTIES", "CL_DEVICE_PCI_BUS_INFO_KHR",
                 "CL_DEVICE_DOUBLE_FP_CONFIG", "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR"}
        if len(ours["CL_DEVICE_TYPE"]) > 1:  # as on Oclgrind; clinfo lists them in another order
            apart.add("CL_DEVICE_TYPE")
        if not ours.get("CL_DEVICE_LUID_VALID_KHR"):  # then these are undefined
            apart |= {"CL_DEVICE_LUID_KHR", "CL_DEVICE_NODE_MASK_KHR"}
        compared = [name for name in ours.keys() & theirs.keys() - apart if ours[name] is not None]
        self.assertGreater(len(compared), 60)
        for name in compared:
            with self.subTest(name):
                self.assertIn(theirs[name], self.spellings(ours[name]))
        if ours["CL_DEVICE_IMAGE_SUPPORT"]:  # the specification demands this format
            formats = {(each["order"], each["type"]): each for each in device["image_formats"]}
            self.assertIn("image2d_t", formats["CL_RGBA", "CL_FLOAT"]["write_only"])


if __name__ == "__main__":
    unittest.main()
