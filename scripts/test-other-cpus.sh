#!/usr/bin/env bash
# Tests on CPUs and systems that this x86-64 Linux machine may not have, and says which it tested.
# Emulation proves answers, never speed.
#
# usage: test-other-cpus.sh [old-x86] [neon] [avx512] [windows]      (default: the first three)
#
# The first three run the kernels' tests. `windows` runs all the tests under Wine, which is not Windows: it says nothing
# of processor groups, sensors or real consoles.
#
# On Debian they need:
#   old-x86  qemu-user
#   neon     qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross, and `rustup target add aarch64-unknown-linux-gnu`
#   avx512   nothing where the CPU has it; otherwise bochs bochs-term bochsbios vgabios genisoimage cpio
#   windows  wine wine64 gcc-mingw-w64-x86-64, and `rustup target add x86_64-pc-windows-gnu`
set -euo pipefail
cd "$(dirname "$0")/.."

# The tests of the vector operations, and those that compare every level with a plain search.
tests=(simd:: every_level no_counter_overflows sorted_probes two_byte_cells)
work=$(mktemp -d) emulator=
trap '[[ -z $emulator ]] || kill -KILL "$emulator" 2>/dev/null; rm -rf "$work"' EXIT

need() {
  for program; do
    command -v "$program" >/dev/null || { echo "error: $program is missing; see the top of $0" >&2 && exit 3; }
  done
}

# Builds the library's tests for a target, and prints the program's path.
build() {
  cargo test --locked --release --config 'profile.release.package."*".opt-level=0' --no-default-features --lib --no-run \
    --message-format=json-render-diagnostics "$@" |
    sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' | tail -n 1
}

old_x86() {
  need qemu-x86_64
  QUEENS_EXPECT_SIMD=portable qemu-x86_64 -cpu Nehalem "$(build)" "${tests[@]}"
}

neon() {
  need qemu-aarch64 aarch64-linux-gnu-gcc
  local program
  program=$(CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc build --target aarch64-unknown-linux-gnu)
  QUEENS_EXPECT_SIMD=neon qemu-aarch64 -L /usr/aarch64-linux-gnu "$program" "${tests[@]}"
}

avx512() {
  if grep -qw avx512bw /proc/cpuinfo; then
    QUEENS_EXPECT_SIMD=avx512 "$(build)" "${tests[@]}"
  else
    avx512_in_bochs
  fi
}

# QEMU has no AVX-512, so this boots Linux in Bochs, on a Skylake, with the tests as its only program.
avx512_in_bochs() {
  need bochs genisoimage cpio apt-get
  mkdir -p "$work"/{iso,root/dev,packages}
  cp "$(RUSTFLAGS="-C target-feature=+crt-static" build --target x86_64-unknown-linux-gnu)" "$work/root/init"
  pushd "$work" >/dev/null
  local kernel package
  kernel=$(apt-cache depends linux-image-cloud-amd64 | sed -n 's/.*Depends: //p' | head -n 1)
  apt-get download -qq "$kernel" isolinux syslinux-common
  for package in ./*.deb; do dpkg -x "$package" packages; done
  cp packages/boot/vmlinuz-* iso/vmlinuz
  cp packages/usr/lib/ISOLINUX/isolinux.bin packages/usr/lib/syslinux/modules/bios/ldlinux.c32 iso/
  (cd root && find . | cpio --quiet -o -H newc) >iso/initrd
  cat >iso/isolinux.cfg <<CONFIG
DEFAULT tests
LABEL tests
 KERNEL vmlinuz
 APPEND initrd=initrd console=ttyS0,115200 loglevel=0 clearcpuid=xsaves,xsavec,pku,fsrm mitigations=off nokaslr \
cryptomgr.notests QUEENS_EXPECT_SIMD=avx512 -- --color=never ${tests[*]}
CONFIG
  genisoimage -quiet -o boot.iso -b isolinux.bin -c boot.cat -no-emul-boot -boot-load-size 4 -boot-info-table iso
  cat >bochsrc <<'CONFIG'
megs: 512
cpu: model=corei7_skylake_x, ips=200000000
romimage: file=/usr/share/bochs/BIOS-bochs-latest
vgaromimage: file=/usr/share/vgabios/vgabios.bin
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
display_library: term
com1: enabled=1, mode=file, dev=serial.txt
speaker: enabled=0
sound: driver=dummy
clock: sync=none
CONFIG
  printf 'c\nq\n' >commands
  TERM=xterm bochs -q -f bochsrc -rc commands </dev/null >bochs.log 2>&1 &
  emulator=$!
  disown
  # Bochs spins on after its only program has ended.
  local deadline=$((SECONDS + 1800))
  until grep -qsE 'test result: (ok|FAILED)|Kernel panic' serial.txt || ((SECONDS > deadline)); do
    kill -0 "$emulator" 2>/dev/null || { tail bochs.log >&2 && exit 1; }
    sleep 1
    # Bochs halts once the terminal that is its display is full, which takes a few minutes.
    grep -aom1 '/dev/pts/[0-9]*' bochs.log | xargs -r timeout 1 cat >/dev/null || true
  done
  cat serial.txt
  grep -q 'test result: ok' serial.txt
  popd >/dev/null
}

windows() {
  need wine x86_64-w64-mingw32-gcc
  CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine scripts/with-wine.sh \
    cargo test --locked --no-fail-fast --lib --bins --tests --target x86_64-pc-windows-gnu
}

(($#)) || set -- old-x86 neon avx512
for cpu; do
  case $cpu in
    old-x86) old_x86 ;;
    neon) neon ;;
    avx512) avx512 ;;
    windows) windows ;;
    *) echo "error: $cpu is none of old-x86, neon, avx512 and windows" >&2 && exit 2 ;;
  esac
done
echo "These checks ran and passed: $*"
