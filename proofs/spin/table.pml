/* Prints the rule at every input. The result is table.txt, over which the tests run the real rule. */

#include "rule.pml"

mtype verdicts[5] = { missing, certified, refuted, refused, unavailable };
mtype stances[3] = { stands, objects, withdraws };

init {
    byte a, a_stance, b, b_stance, same;
    mtype outcome;
    for (a in verdicts) { for (a_stance in stances) { for (b in verdicts) { for (b_stance in stances) {
        for (same : 0 .. 1) {
            rule(verdicts[a], stances[a_stance], verdicts[b], stances[b_stance], same, outcome);
            printf("%e %e %e %e %d -> %e\n",
                   verdicts[a], stances[a_stance], verdicts[b], stances[b_stance], same, outcome)
        }
    } } } }
}
