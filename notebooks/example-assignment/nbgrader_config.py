"""Lets nbgrader grade gclab exercises. Copy it to the root of your course.

nbgrader gives a test cell full marks unless it shows an error, and a wrong gclab answer shows
only a notice, so that Run All goes on. Here a cell must show a pass for each exercise in it.
"""

import re
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade

EXERCISE = re.compile(r"^[ \t]*exercise\.(Predict|Construct|Tune|Implement)\(", re.MULTILINE)
PASSED = ("Passed: ", "通过：")


class RequirePasses(NbGraderPreprocessor):
    """Adds an error to each graded cell that has an exercise which did not pass."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict[str, Any], index: int
    ) -> tuple[NotebookNode, dict[str, Any]]:
        exercises = len(EXERCISE.findall(cell.source))
        if cell.cell_type != "code" or not is_grade(cell) or not exercises:
            return cell, resources
        passes = sum(output.get("data", {}).get("text/plain", "").startswith(PASSED) for output in cell.outputs)
        for output in cell.outputs:
            if output.output_type == "stream":
                output.name = "stdout"  # nbgrader would take a line on stderr for a failure
        if passes < exercises:
            message = "The exercise did not pass."
            cell.outputs.append(new_output("error", ename="NotPassed", evalue=message, traceback=[message]))
        return cell, resources


steps = Autograde.autograde_preprocessors.default()
steps.insert(steps.index(Execute) + 1, RequirePasses)

c = get_config()  # noqa: F821
c.Autograde.autograde_preprocessors = steps
c.ClearSolutions.code_stub = {"go": "// Your code here."}
