# shellcheck shell=bash
# Installs the compilers and libraries that tests/portability/check uses. Each function does nothing the second time.

toolchains=${LEDGE_TOOLCHAINS:-${XDG_CACHE_HOME:-$HOME/.cache}/ledge/toolchains}
mkdir -p "$toolchains"

# Makes the folder $toolchains/$1 with the command that follows, which gets the folder as its first argument.
once() {
  local folder=$toolchains/$1
  [[ -f $folder.done ]] && return
  rm -rf "$folder"
  "$2" "$folder" "${@:3}"
  touch "$folder.done"
}

from_conda() {
  command -v micromamba >/dev/null || { echo "This platform's compiler comes from conda-forge: install micromamba." >&2 && exit 1; }
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

# The Debian mirror that this machine uses.
debian_mirror() {
  # shellcheck disable=SC2016  # apt expands it.
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sort -u | sed -n 1p
}

from_debootstrap() { debootstrap --variant=minbase "$2" "$1" "$(debian_mirror)" >"$1.log"; }

install_libraries() { once libraries from_conda glm libhwy nlohmann_json cli11 catch2 pugixml zlib zstd; }
install_gcc() { install_libraries && once gcc from_conda gxx_linux-64; }
install_clang() { install_libraries && once clang from_conda 'clangxx=22' 'libcxx-devel=22' sysroot_linux-64; }

install_cross() { tools/setup "$@" && install_libraries; }
install_mingw() { install_cross g++-mingw-w64-x86-64-posix wine wine64; }
install_mingw_dll() { install_mingw; }
install_x86() { install_cross g++-i686-linux-gnu qemu-user; }
install_aarch64() { install_cross g++-aarch64-linux-gnu qemu-user; }
install_armv7() { install_cross g++-arm-linux-gnueabihf qemu-user; }
install_wasm() { install_libraries && once emscripten from_conda 'emscripten=4' nodejs; }
install_debug() { tools/setup; }
install_debian13() { tools/setup debootstrap && once debian13 from_debootstrap trixie; }
