# shellcheck shell=sh source=/dev/null
# A fake MCP server that speaks the legacy protocol on stdio. Files in ~/stub control it: `tools` and `page-CURSOR` are
# the tool list, and `on-start`, `on-discover`, `act` and `on-end` are hooks. It logs to `starts`, `heard` and `calls`.
cd "$HOME/stub" || exit
echo $$ >> starts
answer() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$1"; }
text() { answer "{\"content\":[{\"type\":\"text\",\"text\":\"$1\"}],\"isError\":${2-false}}"; }
[ ! -f on-start ] || . ./on-start
while read -r line; do
    printf '%s\n' "$line" >> heard
    id=${line#*\"id\":}; id=${id%%,*}
    case $line in
    *'"method":"server/discover"'*)
        if [ -f on-discover ]; then . ./on-discover
        else printf '{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"what?"}}\n' "$id"; fi ;;
    *'"method":"initialize"'*) answer '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}}}' ;;
    *'"method":"tools/list"'*'"cursor"'*) page=${line#*\"cursor\":\"}; answer "$(cat "page-${page%%\"*}")" ;;
    *'"method":"tools/list"'*) answer "$(cat tools)" ;;
    *'"name":"echo"'*) echo echo >> calls; text "call $(wc -l < calls | tr -d ' ') in $$" ;;
    *'"name":"fail"'*) text 'it broke' true ;;
    *'"name":"act"'*) . ./act ;;
    esac
done
[ ! -f on-end ] || . ./on-end
