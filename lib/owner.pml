/* SPDX-License-Identifier: MIT */
/*
 * A model, for spin, of claim.h, draw.h, owner.c and request.c. Two threads share a generator. A
 * signal handler of the first draws, forks, switches context or jumps out, and the machine is
 * cloned at any step. No result may be zero, come twice, or be known to another copy.
 *
 * A value names its seed and its place in that seed's output. The epoch counts the forks and clones
 * so far, and the model follows one copy. -DTWO_STEP_CLAIM, -DNO_CHECK_AFTER, -DONE_WITNESS and
 * -DWIPE_UNNOTICED each put in a fault that spin must find.
 */
#define BUFFER 2
#define PER_SEED 8
#define MAX_SEEDS 12

byte owner;
byte generation = 1, vmclock = 1;

/* The state. */
byte available, buffer[BUFFER], noted_generation, noted_vmclock;
byte key; /* the next value, or 0 */
bool stale;

/* For the model's own use. */
byte epoch, seeds, epoch_of_seed[MAX_SEEDS], given[MAX_SEEDS];
bool in_handler, in_child, jumping;

#ifdef ONE_WITNESS
#define is_current (noted_generation == generation)
#else
#define is_current (noted_generation == generation && noted_vmclock == vmclock)
#endif

inline drop_buffer() {
	d_step { available = 0; buffer[0] = 0; buffer[1] = 0 }
}

inline take() {
	available = left - 1;
	d_step { out = buffer[BUFFER - left]; made_in = epoch }
	d_step { buffer[BUFFER - left] = 0; left = 0 }
}

inline start_attempt() {
	if
	:: noted_generation == 0 -> d_step { drop_buffer(); key = 0 }
	:: else
	fi;
	if
	:: !is_current ->
		d_step { drop_buffer(); stale = true }
		noted_vmclock = vmclock;
		noted_generation = generation
	:: else
	fi
}

/* The generator runs on a copy, which a fork does not wipe. */
inline refill() {
	copy = key;
	if
	:: !copy || stale || !is_current ->
		d_step { seeds++; epoch_of_seed[seeds] = epoch; copy = seeds * PER_SEED }
		stale = false
	:: else
	fi;
	d_step { buffer[0] = copy; buffer[1] = copy + 1 }
	d_step { key = copy + BUFFER; copy = 0 }
	available = BUFFER
}

inline deliver() {
	d_step {
		assert(out != 0);
		assert(!(given[out / PER_SEED] & 1 << out % PER_SEED));
		/* A fork or a clone that comes once the output is whole is as one after the call. */
		assert(epoch_of_seed[out / PER_SEED] == made_in);
		given[out / PER_SEED] = given[out / PER_SEED] | 1 << out % PER_SEED;
		out = 0; made_in = 0
	}
}

/* @me stands for the call's stack frame. A stateless call shares nothing, and is left out. */
inline draw(me) {
	if
#ifdef TWO_STEP_CLAIM
	:: owner == 0 -> owner = me;
#else
	:: atomic { owner == 0 -> owner = me }
#endif
		left = available;
		if
		:: left -> take()
		:: else
		fi
	:: owner == me -> noted_generation = 0 /* left by longjmp */
	:: else -> goto done
	fi;
	do
#ifdef NO_CHECK_AFTER
	:: out -> break
#else
	:: out && is_current -> break
#endif
	:: else ->
		start_attempt();
		do
		:: d_step { available -> left = available } take(); break
		:: else -> refill()
		od
	od;
	owner = 0;
	deliver();
done:	skip
}

#define LOCALS byte left, out, made_in, copy

active proctype first_thread() provided (!in_handler) {
	LOCALS;
	{ draw(1) } unless { d_step { jumping -> left = 0; out = 0; made_in = 0; copy = 0 } }
	{ draw(1) }
}

active proctype second_thread() provided (!in_child) {
	LOCALS;
	draw(2)
}

active proctype handler() {
	LOCALS;
	in_handler = true;
	if
	:: d_step { /* fork */
		in_child = true; epoch++; drop_buffer(); key = 0; stale = false;
#ifndef WIPE_UNNOTICED
		noted_generation = 0; noted_vmclock = 0
#endif
	   }
	:: skip
	fi;
	if
	:: { draw(3) }
	:: in_handler = false; { draw(3) } /* in another context, which may be left at any step */
	:: jumping = true
	:: skip
	fi;
	in_handler = false
}

/* With vmclock, the generation rises only some time after the clone. */
active proctype machine() {
	if
	:: d_step { epoch++; generation++ }
	:: d_step { epoch++; vmclock++ } generation++
	fi
}
