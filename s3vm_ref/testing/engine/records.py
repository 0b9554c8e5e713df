"""A check's report for other programs: as JSON, and as JUnit's XML, which CI servers show."""

import json
import re
from xml.etree import ElementTree

from .outcomes import Report

FORMAT = 1
# Such as the escapes of a coloured traceback, or what Python makes of bytes that it cannot decode.
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_json(check: str, seed: int, report: Report, passed: bool) -> bytes:
    failures = [
        {"kind": one.kind, "invariant": one.invariant.name, "rows": one.rows, "message": str(one)}
        for one in report.failures
    ]
    kinds = [
        {
            "tier": one.tier,
            "kind": one.kind,
            "passed": one.passed,
            "failed": len(one.failures),
            "skipped": one.skipped,
        }
        for one in report.kinds
    ]
    record = {
        "format": FORMAT,
        "check": check,
        "seed": seed,
        "passed": passed,
        "cases": report.cases,
        "non_trivial": report.non_trivial,
        "skipped": report.skipped,
        "not_covered": report.not_covered,
        "notes": report.notes,
        "failures": failures,
        "kinds": kinds,
    }
    return json.dumps(record, indent=1).encode() + b"\n"


def as_junit(check: str, report: Report, require_all: bool) -> bytes:
    """A test case for each kind of input."""
    suite = ElementTree.Element("testsuite", name=f"s3vm-ref check {check}")
    for one in report.kinds:
        name = f"{one.tier}: {one.kind}" if one.kind else one.tier
        case = ElementTree.SubElement(suite, "testcase", classname=check, name=name)
        if one.failures:
            distinct = {failure.kind: str(failure) for failure in one.failures}
            failure = ElementTree.SubElement(case, "failure", message="; ".join(distinct))
            failure.text = NOT_IN_XML.sub("", "\n\n".join(distinct.values()))
        elif one.skipped:
            message = f"no time for {one.skipped} of {one.passed + one.skipped} cases"
            ElementTree.SubElement(case, "failure" if require_all else "skipped", message=message)
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(suite.findall("*/failure"))))
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    return bytes(ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True)) + b"\n"
