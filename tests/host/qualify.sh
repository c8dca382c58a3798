#!/bin/sh
# Usage: qualify.sh PROGRAMS REPORT, or qualify.sh --check to see only whether it can run.
# Tests and times the module that is loaded here. It only reads: it loads nothing, changes no
# parameter and forces no reseed. POSIX tools suffice, so it runs in the smallest guest too.
set -eu
export LC_ALL=C
DIEHARDER_TESTS="8 15 100" # count-the-ones, runs and monobit
TIMED_SIZES="16 256 4096 1048576"
TIMED_BYTES=16777216
DRAWS_A_CPU=2000
CASE_SECONDS=600

refuse() {
	echo "$*" >&2
	exit 2
}

# By sysfs, since opening a node can make the kernel load the module behind it.
[ -d /sys/module/fastrand ] || refuse "The fastrand module is not loaded, and this test never loads \
one. Load it first ('make setup' or 'modprobe fastrand'), or try it in a guest with 'make demo'."
[ -r /dev/fastrand ] || refuse "The module is loaded, but /dev/fastrand is missing or cannot be read."
[ "$*" != --check ] || exit 0
[ $# -eq 2 ] || refuse "Usage: qualify.sh PROGRAMS REPORT"
programs=$1 report=$2
touch "$report" || refuse "Give REPORT a file that can be written."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
log=$scratch/log

# record passed|FAILED|skipped WHAT. Whatever did not pass is followed by its log.
record() {
	echo "$1" >>"$scratch/verdicts"
	printf '%-8s %s\n' "$1" "$2"
	[ "$1" = passed ] || sed 's/^/         | /' "$log"
}

count_verdicts() {
	grep -cx "$1" "$scratch/verdicts" || true
}

list_nodes() {
	for folder in /sys/class/misc/fastrand*; do
		[ ! -e "$folder/generator" ] || basename "$folder"
	done
}

describe_machine() {
	echo "Date:    $(date -u '+%Y-%m-%d %H:%M:%S UTC')"
	sed -n 's/^PRETTY_NAME=/System:  /p' /etc/os-release 2>/dev/null | tr -d '"'
	echo "Kernel:  $(uname -srvm)"
	# arm64 has no model name.
	echo "CPU:     $(sed -nE '/^$/q; s/^(model name|CPU implementer|CPU part)\s*: //p' /proc/cpuinfo | xargs)"
	echo "CPUs:    $(nproc)"
	echo "Module:  $(cat /sys/module/fastrand/version)"
	for node in $nodes; do
		(cd "/sys/class/misc/$node" &&
			echo "/dev/$node: $(cat generator), $(cat backend) back end, $(cat driver)")
	done
	for file in /sys/module/fastrand/parameters/* /sys/class/misc/fastrand/clone_detection*; do
		# A report gets passed around, and the personalization may be a secret.
		[ "${file##*/}" = personalization ] || echo "${file##*/}=$(cat "$file" 2>&1)"
	done
}

# run_case NODE PROGRAM CASE
run_case() {
	verdict=FAILED
	if NODE=/dev/$1 timeout $CASE_SECONDS "$programs/$2" "$3" </dev/null >"$log" 2>&1; then
		if grep -q '^skipped: ' "$log"; then
			verdict=skipped
		elif grep -qF '[  PASSED  ] 1 test' "$log"; then
			verdict=passed
		fi
	fi
	record $verdict "/dev/$1: $3"
}

# Reads on every CPU that this process may use, all at once. No 16 bytes may come twice.
compare_cpus() {
	cpus=0
	: >"$log"
	for folder in /sys/devices/system/cpu/cpu[0-9]*; do
		cpu=${folder##*cpu}
		taskset -c "$cpu" true 2>/dev/null || continue
		cpus=$((cpus + 1))
		taskset -c "$cpu" dd if="/dev/$1" of="$scratch/cpu$cpu" bs=16 count=$DRAWS_A_CPU 2>>"$log" &
	done
	wait
	distinct=$(cat "$scratch"/cpu[0-9]* | od -An -v -tx8 | sort -u | wc -l)
	rm -f "$scratch"/cpu[0-9]*
	echo "$distinct of $((cpus * DRAWS_A_CPU)) draws are distinct" >>"$log"
	verdict=FAILED
	[ $cpus -eq 0 ] || [ "$distinct" -ne $((cpus * DRAWS_A_CPU)) ] || verdict=passed
	record $verdict "/dev/$1: no draw repeats on $cpus CPUs"
}

# run_dieharder NODE TEST. With -Y 1 a WEAK result gets more samples until it resolves, so the rows
# with the most samples count. dieharder exits 0 after a read error: no row is a failure.
run_dieharder() {
	if ! command -v dieharder >/dev/null; then
		echo "dieharder is not installed" >"$log"
		record skipped "/dev/$1: dieharder test $2"
		return
	fi
	timeout $CASE_SECONDS dieharder -g 201 -f "/dev/$1" -d "$2" -Y 1 -k 2 \
		-D test_name -D psamples -D pvalues -D assessment </dev/null >"$log" 2>&1 || true
	if result=$(awk -F '|' '
		$4 ~ /PASSED|WEAK|FAILED/ {
			if ($2 != samples) { samples = $2; values = ""; bad = 0 }
			name = $1; values = values " " $3; bad += $4 !~ /PASSED/
		}
		END { sub(/^ */, "", name); print name ", p =" values; exit !samples || bad }' "$log"); then
		record passed "/dev/$1: dieharder test $2, $result"
	else
		record FAILED "/dev/$1: dieharder test $2"
	fi
}

# Adds the node's row to the table, which /dev/urandom's must begin.
time_node() {
	# shellcheck disable=SC2086 # a word for each size
	if timeout $CASE_SECONDS "$programs/read_cost" $TIMED_BYTES "/dev/$1" $TIMED_SIZES >"$log" 2>&1; then
		echo "/dev/$1 $(cut -d ' ' -f 2 "$log" | xargs)" >>"$scratch/timings"
	else
		record FAILED "/dev/$1: timing"
	fi
}

print_timings() {
	echo "Nanoseconds a read, best of three batches, and how many times as fast as /dev/urandom:"
	echo "Bytes $TIMED_SIZES" | cat - "$scratch/timings" | awk '
		$1 == "/dev/urandom" { split($0, urandom) }
		{
			printf "%-23s", $1
			for (i = 2; i <= NF; i++)
				printf " %18s", i in urandom ? sprintf("%.0f (%.1fx)", $i, urandom[i] / $i) : $i
			print ""
		}'
}

# An oops, a warning and a soft lockup each taint the kernel. warn_count, from Linux 6.2, also shows
# a warning on a kernel that had one before.
read_kernel_health() {
	echo "tainted=$(cat /proc/sys/kernel/tainted) warn_count=$(cat /sys/kernel/warn_count 2>/dev/null)"
}

run_all() {
	health_before=$(read_kernel_health)
	echo "# fastrand on this machine"
	describe_machine

	printf '\n# Device tests\n'
	for node in $nodes; do
		grep '^[a-z]' "$(dirname "$0")/cases.txt" | while read -r program name; do
			run_case "$node" "$program" "$name"
		done
		compare_cpus "$node"
	done

	printf '\n# dieharder\n'
	for node in $nodes; do
		for number in $DIEHARDER_TESTS; do
			run_dieharder "$node" "$number"
		done
	done

	printf '\n# Timings\n'
	: >"$scratch/timings"
	for node in urandom $nodes; do
		time_node "$node"
	done
	print_timings

	printf '\n# The kernel\n'
	health_after=$(read_kernel_health)
	printf 'before: %s\nafter:  %s\n' "$health_before" "$health_after" >"$log"
	verdict=FAILED
	[ "$health_before" != "$health_after" ] || verdict=passed
	record $verdict "no new warning or taint"
	dmesg 2>&1 | grep -E 'fastrand|^dmesg' | tail -n 40

	printf '\n%s passed, %s failed, %s skipped\n' "$(count_verdicts passed)" \
		"$(count_verdicts FAILED)" "$(count_verdicts skipped)"
}

nodes=$(list_nodes)
[ -n "$nodes" ] || refuse "The module is loaded, but /sys/class/misc shows none of its nodes."
run_all 2>&1 | tee "$report"
echo "The report is in $report."
# A run that was cut short has no totals.
tail -n 1 "$report" | grep -q ' 0 failed'
