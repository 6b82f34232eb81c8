"""The generator and the default plan that a spec implies. See docs/derived-generator.md."""

from pctool.inputs.generate.catalogue import check_restrictions, parameter_names, size_parameters
from pctool.inputs.generate.generator import generate
from pctool.inputs.generate.plan import DefaultTest, default_plan

__all__ = [
    "DefaultTest",
    "check_restrictions",
    "default_plan",
    "generate",
    "parameter_names",
    "size_parameters",
]
