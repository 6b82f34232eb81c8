"""The generator and the default plan that a spec implies. See docs/derived-generator.md."""

from pctool.inputs.generate.generator import generate
from pctool.inputs.generate.parameters import check_restrictions, parameter_names, size_parameters
from pctool.inputs.generate.plan.default import MOST_TESTS, DefaultTest, default_plan

__all__ = [
    "MOST_TESTS",
    "DefaultTest",
    "check_restrictions",
    "default_plan",
    "generate",
    "parameter_names",
    "size_parameters",
]
