# shellcheck shell=bash
# What each trace records. The trace NAME has two functions, with _ for -: play_NAME works the
# programs, and describe_NAME prints its description.

# shellcheck disable=SC2034 # Read by record.
all_traces=(desktop-start game-start app-writer app-calc app-impress app-gimp app-inkscape)
files=/home/lab/work

open_office() { open_window "$1 - LibreOffice" soffice --nologo --norestore "$files/$1"; }
open_gimp() { open_window 'collage.xcf.*GIMP' gimp "$files/collage.xcf"; }

play_desktop_start() {
    # Chromium's sandbox cannot start in a chroot; it has no network here and opens a local page.
    open_window 'Gallery - Chromium' chromium --no-sandbox --no-first-run \
        --hide-crash-restore-bubble "$files/gallery.html"
    open_office report.odt
    open_gimp
    open_window 'film.mlt.*Shotcut' shotcut --noupgrade "$files/film.mlt"
}
describe_desktop_start() {
    echo "Chromium $(version chromium), LibreOffice Writer $(version libreoffice-writer)," \
        "GIMP $(version gimp) and Shotcut $(version shotcut) start cold, one after another, and" \
        "open a web page, a report, a layered image and a video project."
}

play_game_start() {
    # Without a graphics card, the first frame takes too long with the full lighting.
    open_window SuperTuxKart supertuxkart --windowed --screensize=1280x720 --race-now \
        --track=cocoa_temple --numkarts=8 --disable-dynamic-lights --disable-ibl
    # The game computes for long spells between reads, and once racing it streams music for ever.
    sleep 20
    screenshot race
}
describe_game_start() {
    echo "SuperTuxKart $(version supertuxkart) starts cold and loads a race of eight karts on the" \
        "Cocoa Temple track."
}

play_app_writer() {
    open_office report.odt
    press D r a f t space
    save report.odt
}
describe_app_writer() {
    echo "LibreOffice Writer $(version libreoffice-writer) starts cold, opens a" \
        "report of $(size report.odt) with 12 pictures, takes an edit and saves it."
}

play_app_calc() {
    open_office orders.ods
    press N u m b e r Return
    save orders.ods
}
describe_app_calc() {
    echo "LibreOffice Calc $(version libreoffice-calc) starts cold, opens a $(size orders.ods)" \
        "spreadsheet of 50,000 rows with formulas, takes an edit and saves it."
}

play_app_impress() {
    open_office slides.odp
    press ctrl+m
    save slides.odp
}
describe_app_impress() {
    echo "LibreOffice Impress $(version libreoffice-impress) starts cold, opens a" \
        "$(size slides.odp) presentation of 24 slides with pictures, adds a slide and saves it."
}

play_app_gimp() {
    open_gimp
    press ctrl+shift+d
    save collage.xcf
}
describe_app_gimp() {
    echo "GIMP $(version gimp) starts cold, opens a $(size collage.xcf) image of six layers," \
        "duplicates a layer and saves it."
}

play_app_inkscape() {
    open_window 'poster.svg - Inkscape' inkscape "$files/poster.svg"
    xdotool mousemove --window "${window:?}" 800 400 click 1
    press Right
    save poster.svg
}
describe_app_inkscape() {
    echo "Inkscape $(version inkscape) starts cold, opens a drawing of 5,000 paths over a picture," \
        "moves an object and saves it."
}
