/* Workers claim items one at a time. A job ends when its items do, so a helper that is not running delays nothing. */
#include "host.h"

#include <sched.h>

#define SPINS_BEFORE_YIELD 2000

static void wait_a_moment(size_t *spins)
{
    if (++*spins % SPINS_BEFORE_YIELD == 0)
        sched_yield();
}

/* The job is read only once an item is claimed, and cannot change until that item is finished. */
static bool work_once(mu_threads *t, size_t worker)
{
    size_t left = atomic_load(&t->unclaimed);
    while (left > 0) {
        if (atomic_compare_exchange_weak(&t->unclaimed, &left, left - 1)) {
            t->task(t->job, t->count - left, worker);
            atomic_fetch_sub(&t->unfinished, 1);
            return true;
        }
    }
    return false;
}

static void *help(void *argument)
{
    mu_threads *t = argument;
    size_t worker = atomic_fetch_add(&t->joined, 1) + 1, spins = 0;
    mu_float_mode_enter();
    while (!atomic_load(&t->ending))
        if (!work_once(t, worker))
            wait_a_moment(&spins);
    return NULL;
}

static void run(mu_team *team, mu_task *task, const void *job, size_t count)
{
    mu_threads *t = (mu_threads *)team;
    if (t->helpers == 0 || count == 1) {
        for (size_t item = 0; item < count; item++)
            task(job, item, 0);
        return;
    }
    t->task = task;
    t->job = job;
    t->count = count;
    atomic_store(&t->unfinished, count);
    atomic_store(&t->unclaimed, count);
    size_t spins = 0;
    while (atomic_load(&t->unfinished) > 0)
        if (!work_once(t, 0))
            wait_a_moment(&spins);
}

void mu_threads_start(mu_threads *threads, size_t workers)
{
    threads->team.run = run;
    atomic_init(&threads->unclaimed, 0);
    atomic_init(&threads->unfinished, 0);
    atomic_init(&threads->joined, 0);
    atomic_init(&threads->ending, false);
    size_t helpers = 0;
    while (helpers + 1 < workers && pthread_create(&threads->threads[helpers], NULL, help, threads) == 0)
        helpers++;
    threads->helpers = helpers;
}

void mu_threads_end(mu_threads *threads)
{
    atomic_store(&threads->ending, true);
    for (size_t i = 0; i < threads->helpers; i++)
        pthread_join(threads->threads[i], NULL);
}
