# Real footage, which Debian ships as the examples of other programs.
mkdir -p "$folder/unpacking"
cd "$folder/unpacking"
set -- python3-imageio opencv-doc forensics-samples-files
apt-get download -q "$@" || { apt-get update -q && apt-get download -q "$@"; }
for package in *.deb; do dpkg -x "$package" files; done
find files \( -name cockatoo.mp4 -o -name vtest.avi -o -name Megamind.avi -o -name 'movie-hello.*' -o -name 'VID_*' \) \
	-exec cp {} "$folder" \;
rm -rf "$folder/unpacking"
