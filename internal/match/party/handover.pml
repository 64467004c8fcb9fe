/* A model of the change of host, for spin. model_test.go checks it, and checks that each planted fault is found.

   Each step is one message being handled, and any step can fail to happen for any time. That covers loss, crashes and every
   partition. Time appears as one assumption: a host's lease on a member runs out before that member turns to another.
   Forks are left out, since they claim nothing. So is a member that restarts, and has forgotten its vote. */

#ifndef N
#define N 3       /* machines; the first is the host */
#endif
#ifndef ROUNDS
#define ROUNDS 2  /* terms after the first */
#endif
#ifndef CHANGES
#define CHANGES 2 /* of the voters, in all */
#endif
#ifndef TICKS
#define TICKS 0   /* the longest log */
#endif

#ifndef FIRST
#define FIRST ALL /* the first voters */
#endif

#define NONE N
#define BIT(i) (1 << (i))
#define ALL (BIT(N) - 1)
#define COUNT(s) (((s) & 1) + ((s) >> 1 & 1) + ((s) >> 2 & 1) + ((s) >> 3 & 1) + ((s) >> 4 & 1))
#define WEIGHT(s, chair) (2 * COUNT(s) + ((s) >> (chair) & 1))
#define HOLDS(set, chair, backers) (2 * WEIGHT((set) & (backers), chair) > WEIGHT(set, chair))

#ifdef FORGETS_FORMER_VOTERS
#define QUORUM(r, backers) HOLDS(r.voters, r.chair, backers)
#else
#define QUORUM(r, backers) (HOLDS(r.voters, r.chair, backers) && (r.former == 0 || HOLDS(r.former, r.formerChair, backers)))
#endif

#define LEASED(h) (hosts[h] && QUORUM(roster[h], BIT(h) | lease[h] | consent[h]))
#define NEXT(after, i) (((after) / N + 1) * N + (i))

typedef Roster { byte term, version, voters, chair, former, formerChair }

Roster roster[N]; /* each machine's copy */
Roster newest[N]; /* among a candidate's votes */
byte term[N];     /* it follows no host of an earlier one */
byte offer[N];    /* the term that a host lets members enter at */
byte link[N];     /* the host that it is connected to */
bool hosts[N], stands[N], gone[N];
byte votes[N], lease[N], acked[N], told[N], consent[N]; /* sets of machines */
byte changes, lastConfirming;

/* A log is a number with a digit for each tick, which names the host that confirmed it. */
#define BASE (N + 1)
#define PREFIX(a, b) ((a) == 0 || (a) == (b) || (a) == (b) / BASE || (a) == (b) / BASE / BASE)
#define LENGTH(a) (((a) > 0) + ((a) >= BASE) + ((a) >= BASE * BASE))
byte log[N], logTerm[N], gathered[N], gatheredTerm[N], older[N];
byte voted[N]; /* whose gathered log this machine's must begin, or NONE */

hidden byte k;

inline copy(to, from) {
	to.term = from.term; to.version = from.version; to.voters = from.voters;
	to.chair = from.chair; to.former = from.former; to.formerChair = from.formerChair
}

inline withdraw(i) {
	stands[i] = false; votes[i] = 0; gathered[i] = 0; gatheredTerm[i] = 0; older[i] = 0;
	newest[i].term = 0; newest[i].version = 0; newest[i].voters = 0;
	newest[i].chair = 0; newest[i].former = 0; newest[i].formerChair = 0
}

inline abdicate(h) {
	if
	:: hosts[h] ->
		hosts[h] = false; lease[h] = 0; acked[h] = 0; told[h] = 0; consent[h] = 0; offer[h] = 0;
		for (k : 0 .. N - 1) { link[k] = (link[k] == h -> NONE : link[k]) }
	:: else
	fi
}

/* Whether no host but one counts on a machine, and the machine is no host with a lease itself. */
#ifdef TURNS_AT_ONCE
#define COUNTS_ON(h, i, but) false
#else
#define COUNTS_ON(h, i, but) ((h) < N && (h) != (but) && (lease[(h) % N] & BIT(i)))
#endif
#define FREE(i, but) (!LEASED(i) && !COUNTS_ON(0, i, but) && !COUNTS_ON(1, i, but) && !COUNTS_ON(2, i, but) && !COUNTS_ON(3, i, but))

#ifdef FORGETS_ITS_VOTE
#define MAY_FOLLOW(i, h) true
#else
#define MAY_FOLLOW(i, h) (term[i] <= offer[h])
#endif

#ifdef OFFERS_AT_ONCE
#define MAY_OFFER(h) true
#else
#define MAY_OFFER(h) QUORUM(roster[h], BIT(h) | told[h] | consent[h])
#endif

/* The steps of machine i towards machine j. */
proctype pair(byte i, j) {
end:	do
	/* The host's roster and frames arrive. */
	:: d_step { !gone[i] && link[i] == j ->
		copy(roster[i], roster[j]); term[i] = term[j]; log[i] = log[j]; logTerm[i] = logTerm[j] }
	/* A beat is answered. */
	:: d_step { !gone[i] && link[i] == j ->
		lease[j] = lease[j] | BIT(i);
		told[j] = (offer[j] < term[j] && term[i] == term[j] -> told[j] | BIT(i) : told[j]);
		acked[j] = (roster[i].term == roster[j].term && roster[i].version == roster[j].version -> acked[j] | BIT(i) : acked[j]) }
	:: d_step { lease[j] & BIT(i) -> lease[j] = lease[j] & ~BIT(i) }
	/* It enters. One whose log does not begin the host's must start again, which may not happen to an up-to-date voter. */
	:: d_step { !gone[i] && hosts[j] && link[i] != j && FREE(i, j) && MAY_FOLLOW(i, j) ->
		assert(voted[i] != j || PREFIX(log[i], log[j]));
		log[i] = (PREFIX(log[i], log[j]) -> log[i] : 0);
		abdicate(i); withdraw(i); link[i] = j; term[i] = offer[j]; voted[i] = NONE }
	/* It has promised a later term than the host offers. The host asks its members to promise a later one still, or gives way. */
	:: d_step { !gone[i] && hosts[j] && term[i] > offer[j] && term[i] / N <= ROUNDS ->
		if
		:: LEASED(j) && term[i] > term[j] -> term[j] = NEXT(term[i], j); told[j] = 0
		:: LEASED(j) && term[i] <= term[j]
		:: else -> abdicate(j)
		fi }
	/* It votes. */
	:: d_step { !gone[i] && stands[j] && term[i] < term[j] && FREE(i, NONE) ->
		abdicate(i); withdraw(i); link[i] = NONE; term[i] = term[j]; votes[j] = votes[j] | BIT(i);
#ifndef KEEPS_OWN_ROSTER
		if
		:: roster[i].term > newest[j].term || roster[i].term == newest[j].term && roster[i].version > newest[j].version ->
			copy(newest[j], roster[i])
		:: else
		fi;
#endif
		voted[i] = (TICKS && logTerm[i] >= gatheredTerm[j] -> j : NONE);
#ifndef KEEPS_OWN_LOG
		if
		:: logTerm[i] > gatheredTerm[j] ->
			for (k : 0 .. N - 1) { voted[k] = (k != i && voted[k] == j -> NONE : voted[k]) }
			older[j] = gathered[j]; gathered[j] = log[i]; gatheredTerm[j] = logTerm[i]
		:: logTerm[i] == gatheredTerm[j] -> gathered[j] = (PREFIX(gathered[j], log[i]) -> log[i] : gathered[j])
		:: else -> older[j] = log[i]
		fi
#endif
	}
#ifdef GOODBYES
	/* A guest leaves, and a host leaves and gives j its vote, with its last roster. */
	:: d_step { !gone[i] && link[i] == j -> gone[i] = true; link[i] = NONE; consent[j] = consent[j] | BIT(i) }
	:: d_step { hosts[i] && link[j] == i ->
#ifndef LEAVES_WITHOUT_ROSTER
		copy(roster[j], roster[i]); term[j] = term[i];
#endif
		abdicate(i); gone[i] = true; consent[j] = BIT(i) }
#endif
	od
}

inline change(i, set) {
	d_step { LEASED(i) && changes < CHANGES && roster[i].former == 0 && (set) <= ALL && (set) & BIT(i) && ((set) != roster[i].voters || roster[i].chair != i) ->
		roster[i].former = roster[i].voters; roster[i].formerChair = roster[i].chair;
		roster[i].voters = set; roster[i].chair = i; roster[i].version++; acked[i] = 0; changes++ }
}

proctype machine(byte i) {
end:	do
	/* It changes its voters to any set that has itself. */
	:: change(i, 1) :: change(i, 2) :: change(i, 3) :: change(i, 4) :: change(i, 5)
	:: change(i, 6) :: change(i, 7) :: change(i, 8) :: change(i, 9) :: change(i, 10)
	:: change(i, 11) :: change(i, 12) :: change(i, 13) :: change(i, 14) :: change(i, 15)
	/* It stands. */
	:: d_step { !gone[i] && !hosts[i] && FREE(i, NONE) && term[i] / N <= ROUNDS ->
		for (k : 0 .. N - 1) { voted[k] = (voted[k] == i -> NONE : voted[k]) }
		term[i] = NEXT(term[i], i); link[i] = NONE; stands[i] = true; votes[i] = BIT(i); voted[i] = NONE;
		copy(newest[i], roster[i]); gathered[i] = log[i]; gatheredTerm[i] = logTerm[i] }
	/* It takes over, with the longest log from the latest host, or one from an earlier host that goes on from that. */
	:: d_step { stands[i] && QUORUM(newest[i], votes[i] | consent[i]) ->
		copy(roster[i], newest[i]); roster[i].term = term[i]; logTerm[i] = (TICKS -> term[i] : 0);
		log[i] = (PREFIX(gathered[i], older[i]) -> older[i] : gathered[i]);
		withdraw(i); hosts[i] = true; offer[i] = term[i] }
	/* A majority has promised its later term, so no earlier one can be elected any more. */
	:: d_step { hosts[i] && offer[i] < term[i] && MAY_OFFER(i) -> offer[i] = term[i]; told[i] = 0 }
	/* The former voters have no more say. */
	:: d_step { hosts[i] && roster[i].former != 0 && QUORUM(roster[i], BIT(i) | acked[i] | consent[i]) ->
		roster[i].former = 0; roster[i].formerChair = 0; roster[i].version++; acked[i] = 0 }
	/* It confirms a tick: never beside another host, and never after a later one has. */
	:: d_step { LEASED(i) ->
		for (k : 0 .. N - 1) { assert(k == i || !LEASED(k)) }
		assert(roster[i].term >= lastConfirming); lastConfirming = roster[i].term;
		log[i] = (LENGTH(log[i]) < TICKS -> log[i] * BASE + i + 1 : log[i]) }
	od
}

init {
	byte i, j;
	atomic {
		for (i : 0 .. N - 1) {
			term[i] = N; logTerm[i] = (TICKS -> N : 0); roster[i].term = N; roster[i].voters = FIRST; link[i] = (i == 0 -> NONE : 0); voted[i] = NONE;
			run machine(i);
			for (j : 0 .. N - 1) {
				if
				:: i != j -> run pair(i, j)
				:: else
				fi
			}
		}
		hosts[0] = true; offer[0] = N
	}
}
