_chime() {
    local current="${COMP_WORDS[COMP_CWORD]}" previous="${COMP_WORDS[COMP_CWORD-1]}"
    local command=" " word name with_folders="" at
    _chime_flags "${1:-chime}" "$current" "$previous"
    [[ "$current" == -* ]] && return 0
    case "$previous" in
        --project) command=" status " ;;
        @FLAGS_WITH_VALUES@) return 0 ;;
    esac
    for (( at = 1; at < COMP_CWORD; at++ )); do
        word="${COMP_WORDS[at]}"
        case "$word" in
            -C | --color) (( at++ )) ;;
            -*) ;;
            *) command+="$word " ;;
        esac
    done
    case "$command" in
        @BY_NAME_OR_PATH@) with_folders=yes ;;
        @BY_NAME@) ;;
        *) return 0 ;;
    esac
    [[ -z "$current" ]] && COMPREPLY=()
    # Names are data: `compgen -W` would expand them.
    while IFS= read -r name; do
        printf -v name '%q' "$name"
        [[ "$name" == "$current"* ]] && COMPREPLY+=("$name")
    done < <(chime projects list --names 2>/dev/null)
    if [[ -n "$with_folders" ]]; then
        while IFS= read -r name; do
            printf -v name '%q' "$name"
            COMPREPLY+=("${name/#\\~/\~}/")
        done < <(compgen -d -- "$current")
        [[ "${#COMPREPLY[@]}" == 1 && "${COMPREPLY[0]}" == */ ]] && compopt -o nospace 2>/dev/null
    fi
    return 0
}
