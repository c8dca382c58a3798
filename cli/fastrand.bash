# Bash completion for fastrand(1). Subcommands and options are read from --help, so they always
# match the installed command. The bash-completion package is not needed.

_fastrand_help() {
	local program=${COMP_WORDS[0]}
	"${program/#\~\//$HOME/}" help "$@" 2>/dev/null
}

_fastrand_subcommands() {
	_fastrand_help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

_fastrand_words() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

# $1 is compgen's -f, -d or -c. Readline quotes the names and marks the folders.
_fastrand_files() {
	compopt -o filenames 2>/dev/null
	mapfile -t COMPREPLY < <(compgen "$1" -- "$2")
}

_fastrand() {
	local current=$2 previous=$3 subcommand=${COMP_WORDS[1]} options
	COMPREPLY=()

	if ((COMP_CWORD == 1)); then
		_fastrand_words "$(_fastrand_subcommands) help --help --version" "$current"
		return
	elif [[ $subcommand == help ]]; then
		((COMP_CWORD > 2)) || _fastrand_words "$(_fastrand_subcommands)" "$current"
		return
	fi

	# Bash splits --name=value into three words.
	[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
	options=$(_fastrand_help "$subcommand" | sed -n '/^Options:/,/^$/p')

	# The name that the help gives to the previous option's value says what may follow.
	local takes_value="(^|[[:space:]])$previous(, --[a-z-]+)? ([A-Z]+) "
	if [[ $previous =~ ^-[-a-z0-9]+$ && $options =~ $takes_value ]]; then
		case ${BASH_REMATCH[3]} in
		FILE) _fastrand_files -f "$current" ;;
		FOLDER) _fastrand_files -d "$current" ;;
		LEVEL) _fastrand_words "reported immediate" "$current" ;;
		NAME) _fastrand_words "auto fastest aes128 aes192 aes256 chacha20 blake3" "${current,,}" ;;
		esac
	elif [[ $current != -* && $subcommand =~ ^(shuffle|sample|fill|verify)$ ||
		$previous == *[\<\>] ]]; then
		_fastrand_files -f "$current"
	elif [[ $current != -* && $subcommand == run ]]; then
		if [[ $previous == run || $previous == -* ]]; then
			_fastrand_files -c "$current"
		else
			_fastrand_files -f "$current"
		fi
	elif [[ $current == -* || -z $current ]]; then
		_fastrand_words "$(sed -n 's/^  .... *\(--[a-z0-9-]*\) .*/\1/p' <<<"$options")" "$current"
	fi
}

complete -F _fastrand fastrand
