/* The decision (docs/spec/protocol.md, section 4). `refused` stands for every reason but `unavailable`. */

mtype = { missing, certified, refuted, refused, unavailable, disagreement, stands, objects, withdraws };

#define DECIDES(verdict) (verdict == certified || verdict == refuted)

/* `same`: the exact values are equal and the enclosures meet. */
inline rule(a, a_stance, b, b_stance, same, outcome) {
    if
    :: a == missing || b == missing -> outcome = unavailable
    :: else ->
        if
        :: (DECIDES(a) && DECIDES(b) && a != b) || a_stance == objects || b_stance == objects ->
            outcome = disagreement
        :: else ->
            if
            :: a == unavailable || b == unavailable -> outcome = unavailable
            :: a != unavailable && b != unavailable && (a == refused || b == refused) -> outcome = refused
            :: DECIDES(a) && DECIDES(b) && !same -> outcome = disagreement
            :: DECIDES(a) && DECIDES(b) && same ->
                outcome = (a_stance == withdraws || b_stance == withdraws -> refused : a)
            fi
        fi
    fi
}
