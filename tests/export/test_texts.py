from pathlib import Path

from pctool.contest.config.yaml_file import parse_yaml
from pctool.formats.export.texts import as_yaml


def test_a_tolerance_stays_text_for_a_judge_that_reads_yaml_1_2():
    values = {"output_validator_args": ["float_tolerance", "1e-06"]}

    assert parse_yaml(as_yaml(values).decode(), Path("test_group.yaml")).values == values
