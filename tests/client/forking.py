"""Uses a client, forks workers as gunicorn does, and prints how many of their prompts were wrong."""

import multiprocessing
import os
import sys

from beliefgraph import Beliefs

CUSTOMERS = ["Abara", "Brandt", "Castro", "Dvorak"]
shop = Beliefs()


def wrong_prompts(customer):
    prompts = [shop.with_thread(customer).before("parcel").prompt for _ in range(25)]
    return sum([name for name in CUSTOMERS if name in prompt] != [customer] for prompt in prompts)


def follows_in_a_child(feed):
    if (child := os.fork()) == 0:
        os._exit(next(feed).seq)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    for customer in CUSTOMERS:
        shop.with_thread(customer).add(f"The parcel of {customer} is late.")
    # As if another thread were connecting at the moment of the fork.
    with shop._connection._lock:
        pool = multiprocessing.get_context("fork").Pool(len(CUSTOMERS))
    with pool:
        wrong = sum(pool.map(wrong_prompts, CUSTOMERS, chunksize=1))
    wrong += wrong_prompts(CUSTOMERS[0])

    feed = shop.subscribe()
    shop.add("The shop is open.")
    shop.add("The till is on.")
    seqs = [next(feed).seq, follows_in_a_child(feed), next(feed).seq]
    print(wrong, *seqs, file=sys.stdout)
