//! Work shared among threads.

use std::sync::Mutex;
use std::sync::mpsc::{TrySendError, sync_channel};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// How many jobs may wait for each other thread. It keeps them busy while the thread that makes the jobs does one
/// itself.
const QUEUED: usize = 4;

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads.max(1)).build().expect("threads can start")
}

/// Does `work` on each job, on so many `threads`, and returns the results in the order of the jobs.
///
/// A parallel iterator would split the list, but callers need jobs to start in order: a failure makes later ones
/// needless.
pub fn map<Job, Done: Send>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) -> Done + Sync,
) -> Vec<Done> {
    let queue = Mutex::new(jobs.enumerate());
    let next = || queue.lock().ok()?.next();
    let shares = pool(threads)
        .broadcast(|_| Vec::from_iter(std::iter::from_fn(next).map(|(at, job)| (at, work(job)))));
    let mut done = Vec::from_iter(shares.into_iter().flatten());
    done.sort_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, done)| done).collect()
}

/// Like [`map`], for jobs that take as long to make as to do, and with the results in no order.
///
/// One thread makes all the jobs, so that the data they are made from stays in one core's cache. That thread does a job
/// itself only when the others are behind.
pub(crate) fn feed<Job: Send, Done: Send>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) -> Done + Sync,
) -> Vec<Done> {
    let (sender, queue) = sync_channel(QUEUED * threads.saturating_sub(1));
    let kept = jobs.filter_map(move |job| match sender.try_send(job).err()? {
        TrySendError::Full(job) | TrySendError::Disconnected(job) => Some(job),
    });
    let (kept, queue) = (Mutex::new(Some(kept)), Mutex::new(queue));
    let shares = pool(threads).broadcast(|_| {
        let own = kept.lock().ok().and_then(|mut kept| kept.take());
        let queued = std::iter::from_fn(|| queue.lock().ok()?.recv().ok());
        Vec::from_iter(own.into_iter().flatten().chain(queued).map(&work))
    });
    shares.into_iter().flatten().collect()
}
