# shellcheck shell=bash
# The logged disk: the image, served by logging-disk, under a loop device, mounted on ./root.
# Paths are relative to the work folder.

loop=
declare -A saved_queue_settings=()

# A loop device's queue settings outlive it, so each is put back by disk_detach.
set_queue() {
    local file=/sys/block/${loop#/dev/}/queue/$1
    saved_queue_settings[$file]=$(<"$file")
    echo "$2" >"$file"
}

disk_attach() {
    touch disk
    # In its own session, so that it outlives an interrupt and the image is unmounted cleanly.
    setsid ./logging-disk system.img disk >requests.log &
    wait_until "the logging disk" mountpoint -q disk
    loop=$(losetup --find --show --direct-io=on disk)
    # Detaching a device that is held open takes effect at its last close, even after a SIGKILL.
    exec 8<"$loop"
    losetup --detach "$loop"
    set_queue read_ahead_kb 128
    # FUSE would log anything larger as two requests.
    set_queue max_sectors_kb 512
}

disk_detach() {
    local file
    if mountpoint -q root; then umount root || umount --lazy root; fi
    for file in "${!saved_queue_settings[@]}"; do
        echo "${saved_queue_settings[$file]}" >"$file"
    done
    exec 8<&-
    if mountpoint -q disk; then umount --lazy disk; fi
}

# Unmounting drops all that the kernel cached of this file system, and of no other.
disk_mount_cold() {
    if mountpoint -q root; then umount root; fi
    blockdev --flushbufs "$loop"
    mount "$loop" root
}

disk_logged_requests() { wc -l <requests.log; }

disk_stays_unread() {
    local before
    before=$(grep -c read requests.log)
    sleep "$1"
    (($(grep -c read requests.log) == before))
}

# disk_wait_for_quiet SECONDS: returns once nothing has been read for that long.
disk_wait_for_quiet() { wait_until "reading to end" disk_stays_unread "$1"; }

# disk_print_iolog SKIPPED LAST: the requests after the first SKIPPED, as a fio iolog.
disk_print_iolog() {
    awk -v skipped="$1" -v last="$2" '
        BEGIN { print "fio version 3 iolog\n0 disk add\n0 disk open" }
        NR == skipped + 1 { start = $1 }
        NR > skipped && NR <= last { time = sprintf("%.0f", $1 - start); print time, "disk", $2, $3, $4 }
        END { print time, "disk close" }' requests.log
}
