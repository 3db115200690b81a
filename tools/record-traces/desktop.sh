# shellcheck shell=bash
# The virtual screen, and what a scene can do on it. Paths are relative to the work folder.

programs=()
window=

desktop_start() {
    ip link set lo up
    : >display
    # Only the abstract socket: it belongs to this network namespace and reaches into the chroot.
    Xvfb -displayfd 3 -nolisten unix -screen 0 1600x900x24 3>display 2>>programs.log &
    wait_until "the virtual screen" test -s display
    DISPLAY=:$(<display)
    export DISPLAY
    HOME=$PWD openbox >>programs.log 2>&1 &
}

# launch COMMAND...: starts a program in the installed system, in the background.
launch() {
    unshare --mount --pid --fork --kill-child "${here:?}/enter-system" root "$@" \
        >>programs.log 2>&1 8<&- 9>&- &
    programs+=($!)
}

# Ending the first process of a namespace ends the rest, and unshare exits after them all.
desktop_stop_programs() {
    local program
    for program in "${programs[@]}"; do
        pkill -KILL --parent "$program" || true
        wait "$program" 2>/dev/null || true
    done
    programs=()
}

find_window() { window=$(xdotool search --onlyvisible --limit 1 --name "$1" 2>>programs.log); }

# screenshot LABEL
screenshot() { xwd -root -silent | xwdtopnm -quiet | pnmtopng -quiet >"screenshots/${trace:?}-$1.png"; }

# open_window TITLE_PATTERN COMMAND...: starts a program and waits until it has finished loading.
open_window() {
    launch "${@:2}"
    wait_until "a window named '$1'" find_window "$1"
    disk_wait_for_quiet 4
    screenshot "$2"
}

# press KEY...: types into the window that was opened last.
press() {
    xdotool windowactivate --sync "$window" key --delay 100 "$@"
    disk_wait_for_quiet 2
}

# save FILE
save() {
    press ctrl+s
    wait_until "$1 to be saved" test "root/home/lab/work/$1" -nt "root/home/lab/originals/$1"
    disk_wait_for_quiet 4
    screenshot saved
}
