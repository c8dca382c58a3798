/* SPDX-License-Identifier: MIT */
/*
 * A model, for spin, of claim.h, draw.h, draw.c, call.c and request.c. Two threads share a
 * generator. A signal handler of the first draws, forks, switches context or jumps out, and at any
 * step the machine is cloned or the process is restored. No result may be zero, come twice, or be
 * known to another copy.
 *
 * A value names its seed and its place in that seed's output. The model follows one copy, and counts
 * the copies made so far. Each name in an #ifdef puts in a fault that spin must find.
 */
#define BUFFER 2
#define PER_SEED 8
#define MAX_SEEDS 12

byte owner;
byte generation = 1, vmclock = 1, tick = 1;
bool fork_wipes = true;

/* The state. */
byte available, buffer[BUFFER], noted_epoch, noted_tick;
byte key; /* the next value, or 0 */
bool stale;

/* For the model's own use. */
byte copies, seeds, copies_at_seed[MAX_SEEDS], given[MAX_SEEDS];
bool in_handler, in_child, jumping;

#ifdef ONE_WITNESS
#define epoch generation
#else
#define epoch (generation + vmclock)
#endif
#define epoch_holds (noted_epoch == epoch)

inline drop_buffer() {
	d_step { available = 0; buffer[0] = 0; buffer[1] = 0 }
}

inline take() {
	available = left - 1;
	d_step { out = buffer[BUFFER - left]; made_in = copies }
	d_step { buffer[BUFFER - left] = 0; left = 0 }
}

inline start_attempt() {
	if
	:: noted_epoch == 0 -> d_step { drop_buffer(); key = 0 }
	:: else
	fi;
	if
	:: !epoch_holds -> d_step { drop_buffer(); stale = true } noted_epoch = epoch
	:: else
	fi;
	if
	:: d_step { noted_tick != tick -> copy = tick }
#ifndef WIPE_NOT_RENEWED
		fork_wipes = true;
#endif
		d_step { drop_buffer(); stale = true }
		d_step { noted_tick = copy; copy = 0 }
	:: else
	fi
}

/* The generator runs on a copy, which a fork does not wipe. */
inline refill() {
	copy = key;
	if
	:: !copy || stale ->
		d_step { seeds++; copies_at_seed[seeds] = copies; copy = seeds * PER_SEED }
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
		/*
		 * A copy made once the output is whole is as one made after the call. The call in
		 * flight at a restore is shared, as getrandom's is.
		 */
		assert(copies_at_seed[out / PER_SEED] == made_in || lone || began_in != tick);
		given[out / PER_SEED] = given[out / PER_SEED] | 1 << out % PER_SEED;
		out = 0; made_in = 0; began_in = 0; lone = false
	}
}

/* @me stands for the call's stack frame. The fallback shares nothing, and is left out. */
inline draw(me) {
	if
#ifdef TWO_STEP_CLAIM
	:: owner == 0 -> d_step { owner = me; began_in = tick }
#else
	:: d_step { owner == 0 -> owner = me; began_in = tick }
#endif
		left = available;
		if
		:: left -> take();
			if
#ifndef NO_TICK
			:: noted_tick != tick -> lone = true /* XORed with the kernel's bytes */
			:: noted_tick != tick -> out = 0
#endif
			:: else
			fi
		:: else
		fi
	:: d_step { owner == me -> began_in = tick } noted_epoch = 0 /* left by longjmp */
	:: else -> goto done
	fi;
	do
#ifdef NO_CHECK_AFTER
	:: out -> break
#else
	:: out && epoch_holds -> break
#endif
	:: else ->
		d_step { out = 0; lone = false }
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

#define LOCALS byte left, out, made_in, began_in, copy; bool lone

active proctype first_thread() provided (!in_handler) {
	LOCALS;
	{ draw(1) } unless { d_step { jumping -> left = 0; out = 0; made_in = 0; copy = 0; lone = false } }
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
	:: d_step { /* a raw clone, which runs no handler of libc's */
		in_child = true; copies++;
		if
		:: fork_wipes -> drop_buffer(); key = 0; stale = false;
#ifndef WIPE_UNNOTICED
			noted_epoch = 0; noted_tick = 0
#endif
		:: else
		fi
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

active proctype machine() {
	if
	:: d_step { copies++; generation++ }
	:: d_step { copies++; vmclock++ } generation++ /* some time after the clone */
	:: d_step { copies++; tick++; fork_wipes = false } /* CRIU */
	fi
}
