#!/bin/sh
# A fake `colima` that has the real one's files, output and pitfalls. The VM is a loop mount and a real Docker engine.
# These files in ~/vm control it: status, runtime, driver, no-discard, no-mount, quiet (do not log calls to ~/vm/calls),
# and hook, which runs before and after each call.
vm=$HOME/vm profile='' base=${COLIMA_HOME:-$HOME/.colima}
[ "$1" = -p ] && { profile=$2; shift 2; }
name=$(cat "$vm/name") id=colima
[ "$name" = default ] || id=colima-$name
lima=${LIMA_HOME:-$base/_lima}
instance=$lima/$id disk=$lima/_disks/$id/datadisk lock=$lima/_disks/$id/in_use_by socket=unix://$base/$name/docker.sock
runtime=$(cat "$vm/runtime" 2> /dev/null || echo docker)
[ -e "$disk" ] || disk=$instance/diffdisk
[ -e "$vm/quiet" ] || echo "$profile: $*" >> "$vm/calls"

fail() { echo "level=fatal msg=\"$*\"" >&2; exit 1; }
hook() { [ ! -e "$vm/hook" ] || CHIME_PID=$PPID DOCKER_HOST=$socket sh "$vm/hook" "$*" || exit; }
state() { cat "$vm/status" 2> /dev/null || { [ -e "$instance/ha.pid" ] && echo Running; } || echo Stopped; }
alive() { [ -e "/proc/$1" ] && ! grep -qs '^State:.Z' "/proc/$1/status"; }

start() {
    [ -d "$instance" ] || fail "this would have made a new VM"
    [ "$(state)" = Running ] && return
    grep -q '"disk_formatted": *true' "$base/_store/$id.json" || fail "this would have formatted the disk"
    [ ! -L "$lock" ] || [ "$(readlink "$lock")" = "$instance" ] || fail "disk in use by instance $(basename "$(readlink "$lock")")"
    mkdir -p "$vm/m" "$(dirname "$lock")" && ln -sfn "$instance" "$lock"
    [ -e "$vm/no-mount" ] || mount -o loop,offset=1048576 "$disk" "$vm/m" || fail "cannot mount"
    echo "{\"deprecated-key-path\": \"$vm/key.json\"}" > "$vm/daemon.json"
    PATH=$(cat "$vm/path") setsid dockerd --config-file "$vm/daemon.json" --data-root "$vm/m/docker" --exec-root "$vm/x" \
        --pidfile "$vm/pid" -H "$socket" --iptables=false --bridge=none --ip-forward=false --ip-masq=false \
        --cgroup-parent /chimerig > "$vm/engine.log" 2>&1 < /dev/null &
    echo $! > "$instance/ha.pid"
    until docker -H "$socket" info > /dev/null 2>&1; do alive $! || fail "$(tail -3 "$vm/engine.log")"; sleep 0.05; done
    docker context create "$id" --docker "host=$socket" > /dev/null 2>&1
    docker context use "$id" > /dev/null 2>&1
}

stop() {
    [ "$(state)" = Running ] || return 0
    docker context rm -f "$id" > /dev/null 2>&1
    rm -f "$lock"
    engine=$(cat "$instance/ha.pid")
    kill "$engine"
    while alive "$engine"; do sleep 0.05; done
    for point in "$vm/x/netns/default" "$vm/m"; do ! mountpoint -q "$point" || umount -R "$point" || fail "cannot unmount"; done
    # A container that is still ending holds the file system, whose last write would undo what a hook does to the disk.
    for _ in $(seq 100); do PATH=$PATH:/usr/sbin:/sbin losetup -j "$disk" | grep -q . || break; sleep 0.05; done
    rm "$instance/ha.pid"
}

ssh() {
    [ "$(state)" = Running ] || fail "$id is not running"
    case "$*" in
        "df -Pk /" | "df -Pk /mnt/lima-$id") df -Pk "$vm/m" ;;
        "sudo findmnt -n -o $5 --mountpoint /mnt/lima-$id") findmnt -n -o "$5" --mountpoint "$vm/m" ;;
        sync) sync -f "$vm/m" ;;
        "sudo fstrim -v /" | "sudo fstrim -v /mnt/lima-$id") if [ -e "$vm/no-discard" ]; then echo "9 GiB trimmed"; else fstrim -v "$vm/m"; fi ;;
        "sudo dd if=/dev/zero of=/mnt/lima-$id/.chime-fill "*) shift 4; dd if=/dev/zero of="$vm/m/.chime-fill" "$@" ;;
        "sudo rm -f /mnt/lima-$id/.chime-fill") rm -f "$vm/m/.chime-fill" ;;
        *) fail "the fake colima does not run: $*" ;;
    esac
}

[ "$1" = list ] && [ -z "$profile" ] || { [ "${profile:-default}" = "$name" ] && [ -d "$instance" ]; } || fail "no such instance"
hook before "$@"
case "$*" in
    "list --json") [ ! -d "$instance" ] || echo "{\"name\":\"$name\",\"status\":\"$(state)\",\"arch\":\"x86_64\",\"cpus\":2,\"runtime\":\"$runtime\"}" ;;
    "status --json")
        [ "$(state)" = Running ] || fail "$id is not running"
        case $runtime in *+k3s) kubernetes=true ;; *) kubernetes=false ;; esac
        echo "{\"display_name\":\"$id\",\"driver\":\"$(cat "$vm/driver" 2> /dev/null || echo QEMU)\",\"runtime\":\"${runtime%+*}\",\"docker_socket\":\"$socket\",\"kubernetes\":$kubernetes}" ;;
    start | "start --save-config=false") start ;;
    stop) stop ;;
    "ssh -- "*) (shift 2; ssh "$@") || exit ;;
    *) fail "the fake colima does not know: $*" ;;
esac
hook after "$@"
