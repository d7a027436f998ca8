"""The end-to-end tests hold all their output to the schema. Here it is shown to have teeth."""

import copy
import json

import fastjsonschema
import pytest

from support import ROOT, schema
from support.report import check_saved

REPORT = (ROOT / "tests/fixtures/report-v1.json").read_bytes()
FAULTS = {
    "a lost key": lambda document: document["findings"][0].pop("caused_by"),
    "another type": lambda document: document["snapshot"]["gpus"][0].update(visible="yes"),
    "a fourth severity": lambda document: document["findings"][0].update(severity="fatal"),
    "no snapshot": lambda document: document.pop("snapshot"),
}


@pytest.fixture(scope="module")
def output():
    return schema.read(check_saved(REPORT, "--json"))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_promise_is_refused(output, fault):
    published = fastjsonschema.compile(copy.deepcopy(schema.SCHEMA))
    published(output)
    broken = copy.deepcopy(output)
    FAULTS[fault](broken)
    with pytest.raises(fastjsonschema.JsonSchemaValueException):
        published(broken)


def test_a_new_key_breaks_no_script_but_must_enter_the_schema(output):
    fastjsonschema.validate(copy.deepcopy(schema.SCHEMA), output | {"new": 1})
    with pytest.raises(fastjsonschema.JsonSchemaValueException, match="new"):
        schema.validator("check")(output | {"new": 1})


def test_a_stored_report_fits():
    assert schema.validator("report")(json.loads(REPORT))["report_version"] == 1
