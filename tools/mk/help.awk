# Groups the lines "TARGET: ## TEXT" for `make help`.
function group_of(target) {
	if (target ~ /^(all|demo|test|lint|format|setup|clean|help)$/) return 1
	if (target ~ /install|^(deps|teardown|kmod|library|clonecheck)$/) return 2
	if (target ~ /^(test-|batteries|fuzz|shell)/) return 4
	return target ~ /^(bench|compare)/ ? 5 : 3
}

{ lines[group_of($1)] = lines[group_of($1)] sprintf("  %-18s %s\n", $1, $2) }

END {
	count = split("Every day,Building and installing,Packages,Longer tests,Benchmarks", titles, ",")
	for (i = 1; i <= count; i++)
		printf "%s%s\n%s", (i > 1 ? "\n" : ""), titles[i], lines[i]
}
