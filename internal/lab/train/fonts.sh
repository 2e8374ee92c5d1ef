#!/bin/sh
# Fetches the fonts that the piece model is trained on into the given folder.
# FONTS.md credits them. Needs apt-get, dpkg-deb and npm; installs nothing.
set -eu

[ $# -eq 1 ] || { echo "usage: $0 FOLDER" >&2; exit 2; }
mkdir -p "$1"
out=$(cd "$1" && pwd)
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
cd "$tmp"

# debian PACKAGE FILE...
debian() {
	apt-get -qq download "$1"
	dpkg-deb -x "$1"_*.deb "$1"
	package=$1
	shift
	for file; do
		find "$package" -type f -name "$file" -exec cp {} "$out" \;
	done
}

# fontsource FAMILY VERSION SUBSET WEIGHT...
fontsource() {
	archive=$(npm pack --silent "@fontsource/$1@$2")
	prefix=package/files/$1-$3
	shift 3
	for weight; do
		set -- "$@" "$prefix-$weight-normal.woff"
		shift
	done
	tar -xzf "$archive" -C "$out" --strip-components=2 "$@"
}

debian fonts-aoyagi-kouzan-t AoyagiKouzanT.ttf
debian fonts-aoyagi-soseki aoyagi-soseki.ttf
debian fonts-arphic-bkai00mp bkai00mp.ttf
debian fonts-arphic-gkai00mp gkai00mp.ttf
debian fonts-arphic-bsmi00lp bsmi00lp.ttf
debian fonts-cns11643-kai TW-Kai-98_1.ttf
debian fonts-kouzan-mouhitsu kouzan-mouhitsu.ttf kouzan-mouhitsu-gyosho.ttf
debian fonts-lxgw-wenkai LXGWWenKai-Bold.ttf
debian fonts-yozvox-yozfont-standard-kana YOzBS_.ttf

fontsource kaisei-opti 5.2.8 japanese 700
fontsource kaisei-tokumin 5.3.0 japanese 800
fontsource lxgw-wenkai-tc 5.3.0 chinese-traditional 700
fontsource ma-shan-zheng 5.3.1 chinese-simplified 400
fontsource noto-sans-tc 5.3.0 chinese-traditional 700
fontsource noto-serif-sc 5.3.0 chinese-simplified 900
fontsource noto-serif-tc 5.3.1 chinese-traditional 700
fontsource yuji-boku 5.3.0 japanese 400
fontsource yuji-mai 5.3.0 japanese 400
fontsource yuji-syuku 5.3.0 japanese 400
fontsource zcool-xiaowei 5.3.0 chinese-simplified 400
fontsource zen-antique 5.3.0 japanese 400
