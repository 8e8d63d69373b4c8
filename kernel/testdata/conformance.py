"""The samples that Jupyter's own suite, jupyter_kernel_test, needs to test the kernel."""

import unittest

import jupyter_kernel_test


class Gclab(jupyter_kernel_test.KernelTests):
    kernel_name: str = "gclab"
    language_name: str = "go"
    file_extension: str = ".go"
    code_hello_world: str = 'fmt.Println("hello, world")'
    code_stderr: str = 'fmt.Fprintln(os.Stderr, "oops")'
    code_generate_error: str = 'panic("oops")'
    code_inspect_sample: str = "fmt.Println"
    completion_samples: list[dict[str, object]] = [{"text": "fmt.Sprint", "matches": {"Sprint", "Sprintf", "Sprintln"}}]
    complete_code_samples: list[str] = ["x := 1", "func f() {}", "%%\nfmt.Println()"]
    incomplete_code_samples: list[str] = ["func f() {", "x := `a"]
    invalid_code_samples: list[str] = ["x := := 1"]
    code_display_data: list[dict[str, str]] = [
        {"code": "gclab.New(gclab.MarkSweep).Show()", "mime": "text/html"},
        {"code": "%help", "mime": "text/markdown"},
    ]


if __name__ == "__main__":
    unittest.main()
