# Sourced by the checks that compile mucore: its sources, and the flags that setup.py ships it with.
proofs=$(realpath "$(dirname "$0")/..")
src=$(realpath "$proofs/../mucore/src")
exact="-std=c11 $(sed -n '/^EXACT_ARITHMETIC/,/^]/s/^ *"\(.*\)",$/\1/p' "$proofs/../setup.py" | tr '\n' ' ')"
core=$(echo "$src"/*.c "$src"/fast/*.c)
hosted="$core $src/host/engine.c $src/host/threads.c"

# sources_with FILE: the hosted sources, with FILE in place of the one that has its name.
sources_with() {
    printf '%s\n' $hosted | grep -v "/$(basename "$1")\$"
    echo "$1"
}

# require_listed LIST WHAT: each line of the input must match a pattern of the file LIST, and there must be some.
require_listed() {
    found=$(sort -u)
    unlisted=$(echo "$found" | grep -vxEf "$1" || true)
    if [ -z "$found" ] || [ -n "$unlisted" ]; then
        echo "not allowed in $2:" $unlisted >&2
        exit 1
    fi
}

# scalar_with FILE: the same for the scalar core alone.
scalar_with() {
    sources_with "$1" | grep -vF -e "$src/fast/" -e "$src/host/"
}

# Infinities and NaNs are not errors.
frama_c="frama-c -c11 -machdep x86_64 -warn-special-float none"
