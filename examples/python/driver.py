#!/usr/bin/env python3
"""Drive a robot arm from the events of "crescent play".

    python3 driver.py camera:0 --rig arm.rig -o game.pgn --resume

The arguments are those of "crescent play", which has to be on the PATH, and each
line that is typed goes to it, such as "arrange". The arm here only prints its
steps: put your own behind Arm's methods. Halting is no safety device.
"""
import json
import queue
import subprocess
import sys
import threading

HEARTBEAT = "1s"
SILENCE = 2.5  # seconds without an event, after which play is taken to hang
ATTEMPTS = 3  # at one reply and its repairs, before a person has to help
ORDERS = {"reply": "steps", "arrange": "steps", "misplaced": "repair"}


class Arm:
    """Each method returns when the arm is done, and raises OSError if it fails."""

    def pick(self, x, y):
        print(f"pick {x:.0f} {y:.0f}")

    def place(self, x, y):
        print(f"place {x:.0f} {y:.0f}")

    def discard(self):
        """Put a captured piece away, for which the rig's tray has no place."""
        print("discard")

    def park(self):
        """Leave the camera's view, so that the board can be checked."""
        print("park")

    def hold(self, on):
        """Stop at once, or go on. It is called from another thread, also while a method above is running."""
        print("hold" if on else "go on")


class Brake:
    """Holds an arm for as long as any cause stands."""

    def __init__(self, arm):
        self.arm, self.causes, self.changed = arm, set(), threading.Condition()

    def set(self, cause, on):
        with self.changed:
            held = bool(self.causes)
            (self.causes.add if on else self.causes.discard)(cause)
            if held != bool(self.causes):
                self.arm.hold(not held)
            self.changed.notify_all()

    def wait(self):
        """Return when all is clear, or raise EOFError if it never will be."""
        with self.changed:
            self.changed.wait_for(lambda: not self.causes or "ended" in self.causes)
            if self.causes:
                raise EOFError("play has ended")


def listen(lines, events, brake):
    """Queue the events. This runs beside the arm, so that a halt reaches it in time."""
    order, event = {}, {}
    try:
        for event in map(json.loads, watched(lines, brake)):
            kind = event["event"]
            if kind in ("halt", "clear"):
                order["stale"] = True  # the pieces may no longer be where it says
                brake.set("halt", kind == "halt")
            elif kind == "heartbeat":
                brake.set("no frames", event.get("code") == "stalled")
            elif kind in ORDERS:
                order["withdrawn"], order = True, event  # each order replaces the one before
            elif kind == "cancelled":
                order["withdrawn"] = True
            if "reason" in event and kind not in ("warning", "heartbeat"):  # play prints warnings itself
                print(f"{kind}: {event['reason']}", file=sys.stderr)
            events.put(event)
    finally:
        brake.set("ended", "file" not in event)  # a folder of photos never watched the arm
        events.put(None)


def watched(lines, brake):
    """Yield the lines, and hold the arm while they do not come."""
    lines = iter(lines)
    while True:
        watchdog = threading.Timer(SILENCE, brake.set, ("silence", True))
        watchdog.start()
        line = next(lines, None)
        watchdog.cancel()
        watchdog.join()
        if line is None:
            return
        yield line
        brake.set("silence", False)


def carry_out(arm, brake, order, steps):
    """Steps come in pairs. A withdrawn or stale order ends between two, when the gripper is empty.
    Return whether all were done."""
    done = 0
    for pick, release in zip(steps[::2], steps[1::2]):
        brake.wait()
        if order.get("withdrawn") or order.get("stale"):
            break
        done += 2
        arm.pick(*pick.get("arm") or pick["mm"])
        brake.wait()
        if place := release.get("arm") or release.get("mm"):
            arm.place(*place)
        else:
            arm.discard()
    brake.wait()
    arm.park()
    return done == len(steps)


def drive(arm, brake, events, send):
    reply, attempts = None, 0
    while event := events.get():
        kind = event["event"]
        if kind == "reply" and (event["game"], event["ply"]) != reply:
            reply, attempts = (event["game"], event["ply"]), 0
        elif kind in ("verified", "cancelled", "arrange"):  # play itself limits the attempts at arranging
            attempts = 0
        steps = event.get(ORDERS.get(kind))
        if steps and attempts < ATTEMPTS:
            attempts += 1
            try:
                whole = carry_out(arm, brake, event, steps)
                attempts -= not whole  # the arm has not failed
                again = (kind == "arrange" or not whole) and not event.get("withdrawn")
            except OSError as error:
                print(f"the arm failed: {error}", file=sys.stderr)
                again = True
            except EOFError:
                return
            if again:
                send("retry")  # play looks again once the board is clear, and leaves out what is done


def main(arm, args):
    command = ["crescent", "play", "--json", "--heartbeat", HEARTBEAT, *args]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as play:
        def send(line):
            play.stdin.write(line.strip() + "\n")
            play.stdin.flush()

        events, brake = queue.Queue(), Brake(arm)
        threading.Thread(target=listen, args=(play.stdout, events, brake), daemon=True).start()
        # Unbuffered, since Python cannot end while a thread waits inside a buffered read.
        threading.Thread(target=lambda: [send(line.decode()) for line in sys.stdin.buffer.raw], daemon=True).start()
        try:
            drive(arm, brake, events, send)
        except BaseException:
            brake.set("ended", True)
            play.terminate()  # the record is saved already
            raise
    return play.returncode


if __name__ == "__main__":
    sys.exit(main(Arm(), sys.argv[1:]))
