#!/usr/bin/env python3
"""Drive a robot arm from the events of "crescent play".

    python3 driver.py camera:0 --rig arm.rig -o game.pgn --resume

The arguments are those of "crescent play", which has to be on the PATH. The arm
here only prints its steps: put your own behind Arm's methods.
"""
import json
import queue
import subprocess
import sys
import threading

PATIENCE = 30  # seconds without an event; play gives a heartbeat every five
ATTEMPTS = 3  # at one reply and its repairs, before a person has to help


class Arm:
    """Each method returns when the arm is done, and raises OSError if it fails."""

    def pick(self, x, y):
        print(f"pick {x:.0f} {y:.0f}")

    def place(self, x, y):
        print(f"place {x:.0f} {y:.0f}")

    def discard(self):
        print("discard")

    def park(self):
        """Leave the camera's view, so that the board can be checked."""
        print("park")


def listen(lines, events):
    """Queue the events. This runs beside the arm, so that a cancellation reaches it in time."""
    order = {}
    for event in map(json.loads, lines):
        if event["event"] in ("reply", "misplaced"):
            order["withdrawn"], order = True, event  # each order replaces the one before
        elif event["event"] == "cancelled":
            order["withdrawn"] = True
        events.put(event)
    events.put(None)


def carry_out(arm, order, steps):
    """Steps come in pairs. The arm stops only between two, when its gripper is empty."""
    for pick, release in zip(steps[::2], steps[1::2]):
        if order.get("withdrawn"):
            break
        arm.pick(*pick.get("arm") or pick["mm"])
        if release["action"] == "discard":
            arm.discard()
        else:
            arm.place(*release.get("arm") or release["mm"])
    arm.park()


def drive(arm, events, send):
    reply, attempts = None, 0
    while event := events.get(timeout=PATIENCE):
        kind = event["event"]
        if "reason" in event and kind != "warning":  # play prints those itself
            print(f"{kind}: {event['reason']}", file=sys.stderr)
        if kind == "reply" and (event["game"], event["ply"]) != reply:
            reply, attempts = (event["game"], event["ply"]), 0
        elif kind in ("verified", "cancelled"):
            attempts = 0
        steps = {"reply": event.get("steps"), "misplaced": event.get("repair")}.get(kind)
        if steps and attempts < ATTEMPTS:
            attempts += 1
            try:
                carry_out(arm, event, steps)
            except OSError as error:
                print(f"the arm failed: {error}", file=sys.stderr)
                send({"command": "retry"})  # play looks again, and leaves out what is done


def main(arm, args):
    command = ["crescent", "play", *args, "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as play:
        events = queue.Queue()
        threading.Thread(target=listen, args=(play.stdout, events), daemon=True).start()
        try:
            drive(arm, events, lambda order: print(json.dumps(order), file=play.stdin, flush=True))
        except BaseException:
            play.terminate()  # the record is saved already
            raise
    return play.returncode


if __name__ == "__main__":
    sys.exit(main(Arm(), sys.argv[1:]))
