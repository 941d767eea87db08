"""Flowcharts that people drew, transcribed as draw.io files."""

import gzip
import json
import subprocess
import sys

from recognition import export, read, recognize, run


def test_every_program_prints_the_right_thing_in_run_and_as_python(corpus):
    with gzip.open(corpus / "exercises/programs-test.jsonl.gz") as lines:
        exercises = [json.loads(line) for line in lines]
    assert len(exercises) == 19
    for exercise in exercises:
        result = recognize(read(exercise["drawio"].encode())[0])
        assert result["diagrams"][0]["sure"], exercise["id"]
        command = [sys.executable, "-IS", "-c", export(result, "python").decode()]
        for trial in exercise["runs"]:
            assert run(result, {"input": trial["input"]})["output"] == trial["output"], exercise["id"]
            printed = subprocess.run(
                command, input="\n".join(trial["input"]), text=True, capture_output=True, check=True
            )
            assert printed.stdout.splitlines() == trial["output"], exercise["id"]
