#!/usr/bin/env python3
"""Flips random bits in the workers of `queens stress` from outside, and prints a table of what the test made of them.

Each flip gets a run of its own, which cycles over two CPUs with the victim's turn first. The script fails if a run
ends without a report, or blames any CPU but the victim's. It needs x86-64 Linux, and leave to use ptrace on its own
descendants.
"""

import argparse
import ctypes
import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

WORKLOADS = ["scalar", "vector", "join", "float", "memory"]
TARGETS = ["general register", "vector register", "stack", "heap"]
OUTCOMES = ["no effect", "wrong result", "crash", "hang", "nonsense", "no report", "wrong CPU"]

# From linux/ptrace.h and linux/elf.h.
DETACH, GET_REGISTERS, SET_REGISTERS, SEIZE, INTERRUPT = 17, 0x4204, 0x4205, 0x4206, 0x4207
GENERAL_SET, VECTOR_SET = 1, 0x202
WAIT_FOR_ANY_KIND = 0x40000000

# Places in the kernel's user_regs_struct: fifteen general registers, then rip and rsp.
STACK_POINTER = 19
GENERAL_REGISTERS = [*range(15), 16, STACK_POINTER]
# The bytes of the XSAVE area that hold the lower and the upper halves of ymm0 to ymm15.
VECTOR_BYTES = [*range(160, 416), *range(576, 832)]
RED_ZONE = 128
PAGE = 4096

# A worker writes twice for each piece. After a flip it gets four whole pieces, which is two laps of its memory.
WRITES_BEFORE = 5
WRITES_AFTER = 10

libc = ctypes.CDLL(None, use_errno=True)


def ptrace(request: int, worker: int, address: int = 0, data: int = 0) -> None:
    if libc.ptrace(*(ctypes.c_long(value) for value in (request, worker, address, data))) == -1:
        raise OSError(ctypes.get_errno(), f"ptrace: {os.strerror(ctypes.get_errno())}")


def transfer_registers(request: int, worker: int, register_set: int, contents: bytes = bytes(16384)) -> bytearray:
    buffer = ctypes.create_string_buffer(contents, len(contents))
    span = (ctypes.c_size_t * 2)(ctypes.addressof(buffer), len(contents))
    ptrace(request, worker, register_set, ctypes.addressof(span))
    return bytearray(buffer.raw[: span[1]])


def flip_register(worker: int, register_set: int, byte: int, mask: int) -> None:
    registers = transfer_registers(GET_REGISTERS, worker, register_set)
    registers[byte] ^= mask
    transfer_registers(SET_REGISTERS, worker, register_set, bytes(registers))


def flip_memory(worker: int, address: int, mask: int) -> None:
    with open(f"/proc/{worker}/mem", "r+b", buffering=0) as memory:
        os.pwrite(memory.fileno(), bytes([os.pread(memory.fileno(), 1, address)[0] ^ mask]), address)


def writable_mappings(worker: int, names: list[str]) -> list[range]:
    mappings = []
    for line in Path(f"/proc/{worker}/maps").read_text().splitlines():
        span, permissions, _, _, _, *name = line.split()
        if permissions.startswith("rw") and "".join(name) in names:
            start, end = span.split("-")
            mappings.append(range(int(start, 16), int(end, 16)))
    return mappings


def stack_in_use(worker: int) -> range:
    registers = transfer_registers(GET_REGISTERS, worker, GENERAL_SET)
    pointer = int.from_bytes(registers[8 * STACK_POINTER :][:8], "little")
    return range(pointer - RED_ZONE, writable_mappings(worker, ["[stack]"])[0].stop)


def heap_pages_in_use(worker: int) -> list[int]:
    pages = []
    with open(f"/proc/{worker}/pagemap", "rb") as pagemap:
        for mapping in writable_mappings(worker, ["[heap]", ""]):
            entries = os.pread(pagemap.fileno(), 8 * len(mapping) // PAGE, 8 * mapping.start // PAGE)
            # An entry's top bit says that the page is present.
            pages += [page for page, top_byte in zip(mapping[::PAGE], entries[7::8]) if top_byte & 0x80]
    return pages


def flip(worker: int, target: str, chance: random.Random) -> None:
    ptrace(SEIZE, worker)
    ptrace(INTERRUPT, worker)
    os.waitpid(worker, WAIT_FOR_ANY_KIND)
    mask = 1 << chance.randrange(8)
    if target == "general register":
        flip_register(worker, GENERAL_SET, 8 * chance.choice(GENERAL_REGISTERS) + chance.randrange(8), mask)
    elif target == "vector register":
        flip_register(worker, VECTOR_SET, chance.choice(VECTOR_BYTES), mask)
    elif target == "stack":
        flip_memory(worker, chance.choice(stack_in_use(worker)), mask)
    else:
        flip_memory(worker, chance.choice(heap_pages_in_use(worker)) + chance.randrange(PAGE), mask)
    ptrace(DETACH, worker)


def find_worker(run: subprocess.Popen[bytes], cpu: int) -> int:
    while run.poll() is None:
        for child in Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split():
            if f"--worker\0{cpu}\0" in Path(f"/proc/{child}/cmdline").read_text():
                return int(child)
        time.sleep(0.002)
    sys.exit("the test ended before it had started a worker")


def writes(worker: int) -> int:
    """Zero once the worker is gone."""
    try:
        return int(Path(f"/proc/{worker}/io").read_text().split("syscw:")[1].split()[0])
    except OSError:
        return 0


def wait_for_writes(run: subprocess.Popen[bytes], worker: int, more: int) -> None:
    enough = writes(worker) + more
    while run.poll() is None and writes(worker) < enough:
        time.sleep(0.004)


def judge(output: bytes, exit_code: int, victim: int) -> str:
    faults = json.loads(output)["faults"] if output else None
    if faults is None or exit_code != (1 if faults else 130):
        return "no report"
    if any(fault["cpu"] != victim or not fault["attributed"] for fault in faults):
        return "wrong CPU"
    kind = faults[0]["kind"] if faults else "no effect"
    return "crash" if kind == "panic" else kind if kind in OUTCOMES else "wrong result"


def trial(program: str, workload: str, target: str, chance: random.Random) -> str:
    victim, bystander = chance.sample(sorted(os.sched_getaffinity(0)), 2)
    command = [program, "stress", "--quiet", "--format", "json", "--mode", "cycle", "--cpus", f"{victim},{bystander}"]
    command += ["--duration", "2m", "--dwell", "1m", "--workload", workload, "--unit", "0", "--memory", "16M"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        try:
            worker = find_worker(run, victim)
            wait_for_writes(run, worker, WRITES_BEFORE)
            time.sleep(chance.uniform(0, 0.005))
            flip(worker, target, chance)
            wait_for_writes(run, worker, WRITES_AFTER)
        finally:
            run.send_signal(signal.SIGTERM if sys.exc_info()[0] else signal.SIGINT)
        return judge(run.communicate()[0], run.returncode, victim)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the queens program")
    parser.add_argument("--flips", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    # A shell has its background jobs ignore SIGINT, and the runs would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    chance = random.Random(options.seed)
    rows: dict[str, Counter[str]] = {name: Counter() for name in [*TARGETS, *WORKLOADS, "all"]}
    for number in range(options.flips):
        workload = WORKLOADS[number % len(WORKLOADS)]
        target = TARGETS[number // len(WORKLOADS) % len(TARGETS)]
        outcome = trial(options.program, workload, target, chance)
        print(f"{number + 1}: {workload}, {target}: {outcome}", file=sys.stderr)
        for name in (target, workload, "all"):
            rows[name][outcome] += 1
    print("| | flips | " + " | ".join(OUTCOMES) + " |\n|---|" + "--:|" * (1 + len(OUTCOMES)))
    for name, counts in rows.items():
        print(f"| {name} | {counts.total()} | " + " | ".join(str(counts[outcome]) for outcome in OUTCOMES) + " |")
    sys.exit(1 if rows["all"]["no report"] or rows["all"]["wrong CPU"] else 0)


if __name__ == "__main__":
    main()
