# Bash completion for oclet. It reads the commands and options from the tool's --help.

# _oclet_offer WORD...: those that start with $current.
_oclet_offer() {
    local word
    for word; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done
}

_oclet_offer_devices() {
    _oclet_offer gpu cpu accelerator all
}

# Readline completes file names by itself, after the colon of in: and out: too.
_oclet_offer_files() {
    compopt -o default 2>/dev/null
}

# _oclet_offer_printed COMMAND...: the lines that it prints.
_oclet_offer_printed() {
    local lines
    mapfile -t lines < <("$@" 2>/dev/null)
    _oclet_offer "${lines[@]}"
}

_oclet_kernels_in() {
    [[ -f $1 ]] && tr -s '[:space:]' ' ' <"$1" |
        sed -E 's/__attribute__ ?\(\(([^()]|\([^()]*\))*\)\) ?//g' |
        grep -aoP '(kernel void|void (__)?kernel) \K\w+(?= ?\()'
}

# _oclet_value_of OPTION: prints what $help calls its value, if it takes one.
_oclet_value_of() {
    local pattern=$'\n'"  $1 ([A-Z]+)"
    [[ $1 =~ ^--?[A-Za-z][a-z-]*$ && $help =~ $pattern ]] && echo "${BASH_REMATCH[1]}"
}

_oclet_complete_value() {
    case $1 in
    SELECTOR) _oclet_offer_devices ;;
    DIR) compopt -o dirnames 2>/dev/null ;;
    *FILE | HEADER | OUTPUT | SAVED) _oclet_offer_files ;;
    esac
}

# Bash makes words of their own of = and :, so these join what stands on either side.
_oclet_complete_operand() {
    local operands=() usage=${help%%$'\n'*} i word
    for ((i = 2; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ $word == [=:] ]] || { [[ ${COMP_WORDS[i + 1]} != = ]] && _oclet_value_of "$word" >/dev/null; }; then
            ((i++))
        elif [[ $word != -* ]]; then
            operands+=("$word")
        fi
    done
    if [[ $usage == *' KERNEL '* && ${#operands[@]} == 1 ]]; then
        _oclet_offer_printed _oclet_kernels_in "${operands[0]/#\~\//$HOME/}"
    elif [[ $usage == *FILE* ]]; then
        _oclet_offer_files
    elif [[ $usage == *'[SELECTOR]'* ]]; then
        _oclet_offer_devices
    else
        _oclet_offer_printed grep -oP '(?<=\[)[a-z]+(?=])' <<<"$usage"
    fi
}

_oclet() {
    local tool=${1/#\~\//$HOME/} current=$2 option=${COMP_WORDS[COMP_CWORD - 1]} help value
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _oclet_offer --help --version
        _oclet_offer_printed sed -n 's/^  \([a-z][a-z]*\)   *[a-z].*/\1/p' < <("$tool" --help 2>/dev/null)
        return
    fi
    help=$("$tool" "${COMP_WORDS[1]}" --help 2>/dev/null) || return
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    if value=$(_oclet_value_of "$option"); then
        _oclet_complete_value "$value"
    elif [[ $current == -* ]]; then
        _oclet_offer --help
        _oclet_offer_printed sed -n 's/^  \(--\{0,1\}[A-Za-z][a-z-]*\) .*/\1/p' <<<"$help"
    else
        _oclet_complete_operand
    fi
}

complete -F _oclet oclet
