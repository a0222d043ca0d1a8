"""Sends the sample course through the HTTP intake, as any client would."""

import tomllib
from importlib.resources import files

import httpx

from humaninv.keys import create_key, revoke_keys
from humaninv.settings import Settings
from humaninv_cli.startup import transaction

CONNECTION = "humaninv-demo"
SAMPLES = files("humaninv_cli") / "samples"


def send_samples(settings: Settings, url: str) -> int:
    """Returns how many were sent. Sent again, they are repeats and change nothing."""
    course = tomllib.loads((SAMPLES / "course.toml").read_text(encoding="utf-8"))
    with transaction(settings) as session:
        key = create_key(session, CONNECTION)
    try:
        # The address is our own, so a proxy named in the environment must not be used.
        with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
            for sample in course["submissions"]:
                name, attempt = sample["student"], sample.get("attempt", 1)
                student = {"student": name.split()[0], "student_name": name, "attempt": attempt}
                client.post(
                    "/api/v1/submissions",
                    headers={"Authorization": f"Bearer {key}"},
                    data=course["assignment"] | student,
                    files={"file": (sample["shown_as"], (SAMPLES / sample["file"]).read_bytes())},
                ).raise_for_status()
    finally:
        with transaction(settings) as session:
            revoke_keys(session, CONNECTION, key)
    return len(course["submissions"])
