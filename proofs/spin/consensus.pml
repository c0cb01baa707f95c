/* One claim's way from a client to the ledger (docs/spec/protocol.md, sections 3 and 4).

   One verifier is honest. The other needs no process: whenever the coordinator listens to it, it says anything at
   all, or nothing. The honest verifier's stance is left free too, since it depends on what the liar showed it.
   There may be any number of faults until `calm` is set. Lies and time-outs go on even then. */

#include "rule.pml"

#define ATTEMPTS 2        /* exchanges before `unavailable` is recorded */
#define THIS_EXCHANGE 1   /* its nonce */
#define OTHER_EXCHANGE 2  /* that of any other, about this claim or another */
#define FAULT !calm

mtype = { submit, acknowledge, batch, findings, ballot, forgery, idle, concluding, writing, written };

/* A message is its step, a nonce and a verdict. */
chan to_coordinator = [2] of { mtype, byte, mtype };
chan to_client = [2] of { mtype, byte, mtype };
chan to_honest = [2] of { mtype, byte, mtype };
chan from_honest = [2] of { mtype, byte, mtype };

bool calm;
mtype truth;         /* what the honest verifier finds */
byte heard;          /* the nonce that it holds; 0 for none */
mtype phase = idle;  /* the coordinator's: idle, findings, ballot, concluding, writing, written */
mtype latest;        /* the claim's last durable entry; 0 for none */
int entries;         /* a bit for each outcome among its durable entries */
bool answered;       /* the client has its acknowledgement */
bool lost;           /* an outcome was acknowledged that a crash would erase */
bool doubled;        /* an entry followed a verdict, or repeated the refusal before it */

ltl honest { [] (DECIDES(latest) -> latest == truth) }
ltl kept { [] !lost }
ltl once { [] !doubled }
ltl ends { (<> calm) -> <> (answered && latest != 0) }
/* False on purpose: a model that could only refuse would satisfy the other four. */
ltl never_certified { [] (latest != certified) }

hidden byte spare_step, spare_nonce, spare_verdict;

inline send(link, what, nonce, verdict) {
    if
    :: nfull(link) -> link!what, nonce, verdict
    :: full(link)  /* no room */
    :: FAULT       /* loss */
    :: FAULT && empty(link) ->  /* duplication */
        link!what, nonce, verdict; link!what, nonce, verdict
    :: FAULT && len(link) == 1 ->  /* reordering */
        link?spare_step, spare_nonce, spare_verdict;
        link!what, nonce, verdict; link!spare_step, spare_nonce, spare_verdict
    fi
}

inline any_verdict(v) { if :: v = certified :: v = refuted :: v = refused :: v = unavailable fi }
inline any_stance(s) { if :: s = stands :: s = objects :: s = withdraws fi }

/* Asks again when its request or the answer has gone missing, or too early, which is a fault. */
proctype client() {
    do
    :: atomic { to_client?acknowledge, _, _ -> answered = true }; break
    :: atomic { phase == idle && empty(to_coordinator) && empty(to_client) -> send(to_coordinator, submit, 0, 0) }
    :: atomic { FAULT -> send(to_coordinator, submit, 0, 0) }
    od
}

/* It signs only what it found, with the nonce of the batch. */
proctype honest_verifier() {
    do
    :: atomic { to_honest?batch, heard, _ -> send(from_honest, findings, 0, truth) }
    :: atomic {
        to_honest?findings, _, _ ->
        if
        :: heard != 0 -> send(from_honest, ballot, heard, truth); heard = 0
        :: else
        fi
    }
    :: atomic { FAULT && heard != 0 -> heard = 0 }  /* a crash */
    od
}

/* Each exchange has a stream of its own, and what is in flight ends with it. */
inline close_stream() {
    do
    :: nempty(to_honest) -> to_honest?_, _, _
    :: empty(to_honest) && nempty(from_honest) -> from_honest?_, _, _
    :: empty(to_honest) && empty(from_honest) -> break
    od;
    heard = 0
}

inline open_exchange() { attempts++; phase = findings; send(to_honest, batch, THIS_EXCHANGE, 0) }

/* Coordinator.decide, on an Outage. */
inline outage() {
    close_stream(); found = 0;
    if
    :: attempts < ATTEMPTS -> open_exchange()
    :: else -> outcome = unavailable; attempts = 0; phase = writing
    fi
}

/* exchange._Side._check */
inline check_ballot() {
    if
    :: step == ballot && signed_nonce == THIS_EXCHANGE && signed_verdict == found ->
        close_stream(); attempts = 0; phase = concluding
    :: else -> outage()
    fi;
    step = 0; signed_nonce = 0; signed_verdict = 0
}

/* consensus.conclude, with the liar in either role. */
inline conclude() {
    if :: any_verdict(lie) :: lie = missing fi;
    any_stance(lie_stance); any_stance(stance);
    if :: same = true :: same = false fi;
    if
    :: true -> rule(found, stance, lie, lie_stance, same, outcome)
    :: true -> rule(lie, lie_stance, found, stance, same, outcome)
    fi;
    found = 0; stance = 0; lie = 0; lie_stance = 0; same = false
}

inline append() {
    doubled = doubled || DECIDES(latest) || outcome == latest;
    latest = outcome; entries = entries | (1 << outcome)
}

/* recording.Recorder: one transaction reads the claim's history and extends it, or leaves no trace. */
inline record() {
    if
    :: !DECIDES(latest) && outcome != latest -> append()
    :: else -> outcome = latest
    fi
}

proctype coordinator() {
    byte attempts, signed_nonce;
    mtype step, signed_verdict, found, stance, lie, lie_stance, outcome;
    bool same;
    do
    :: atomic {
        phase == idle && nempty(to_coordinator) -> to_coordinator?_, _, _;
        if
        :: DECIDES(latest) -> outcome = latest; phase = written
        :: else -> open_exchange()
        fi
    }
    :: atomic {
        phase == findings && nempty(from_honest) ->
        from_honest?_, _, found; phase = ballot; send(to_honest, findings, 0, 0)
    }
    :: atomic {
        phase == ballot && nempty(from_honest) -> from_honest?step, signed_nonce, signed_verdict; check_ballot()
    }
    :: atomic {
        FAULT && phase == ballot -> any_verdict(found);  /* the finding was changed on its way, and the ballot is */
        if
        :: step = ballot; signed_nonce = THIS_EXCHANGE; signed_verdict = truth    /* genuine, */
        :: step = forgery; signed_nonce = THIS_EXCHANGE; signed_verdict = found   /* forged */
        :: step = ballot; signed_nonce = OTHER_EXCHANGE; signed_verdict = found   /* or replayed */
        fi;
        check_ballot()
    }
    :: atomic { phase == findings || phase == ballot -> outage() }  /* a time-out */
    :: atomic { phase == concluding -> conclude(); phase = writing }
    :: atomic { phase == writing -> record(); phase = written }
    :: atomic {
        phase == written -> lost = lost || !(entries & (1 << outcome));
        send(to_client, acknowledge, 0, 0); outcome = 0; phase = idle
    }
    :: atomic {  /* a crash */
        FAULT && phase != idle -> close_stream(); found = 0; outcome = 0; attempts = 0; phase = idle
    }
    od
}

/* Other coordinators, or other submissions to this one, that hear the same claim and write to the same ledger.
   They record what the rule can give when the honest vote is genuine, as `honest` shows that it is. */
proctype rivals() {
    mtype outcome;
    do
    :: atomic {
        FAULT ->
        if :: outcome = truth :: outcome = refused :: outcome = disagreement :: outcome = unavailable fi;
        record(); outcome = 0
    }
    od
}

init {
    atomic {
        if :: truth = certified :: truth = refuted :: truth = refused fi;
        run client(); run coordinator(); run honest_verifier(); run rivals()
    };
    calm = true
}
