//! Keeps the work on disk as it changes, from a thread of its own, and brings it back.

mod record;
mod slot;

use std::{
    io,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, Sender, channel},
    time::{Duration, Instant},
};

pub use slot::{Earlier, earlier_work};

use super::{
    history::{Position, Snapshot},
    stored,
};
use crate::pattern::STACK_BYTES;
use record::{Encoder, Record};
use slot::{About, Slot};

/// The pause after a write is this many times as long as the write, within these bounds.
const REST_PER_WRITE: u32 = 40;
const RESTS: [Duration; 2] = [Duration::from_millis(150), Duration::from_secs(60)];
/// An edit waits no longer than this, unlike generations, which can be computed again.
const LONGEST_WAIT_FOR_EDITS: Duration = Duration::from_secs(2);
/// A larger snapshot would cost more to store than to replay.
const LARGEST_SNAPSHOT: u64 = 32 << 20;

/// All that is needed to bring the work back.
#[derive(Clone)]
pub struct Keepsake {
    pub position: Position,
    pub snapshot: Option<Snapshot>,
    pub saved_as: Option<PathBuf>,
    pub unsaved: bool,
}

enum Order {
    Keep(Box<Keepsake>),
    /// From now on, write here.
    Adopt(Slot),
    Flush(Sender<bool>),
}

pub struct Keeper {
    orders: Sender<Order>,
}

impl Keeper {
    /// `failed` is told when keeping the work stops working.
    pub fn start(folder: PathBuf, failed: impl Fn(String) + Send + 'static) -> io::Result<Self> {
        let (orders, inbox) = channel();
        let writer = Writer {
            folder,
            slot: None,
            encoder: Encoder::default(),
            written: None,
            healthy: true,
        };
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || writer.run(&inbox, failed))?;
        Ok(Self { orders })
    }

    pub fn keep(&self, keepsake: Keepsake) {
        _ = self.orders.send(Order::Keep(Box::new(keepsake)));
    }

    /// Waits until the last keepsake is on disk, and tells whether it is.
    pub fn flush(&self) -> bool {
        let (reply, done) = channel();
        self.orders.send(Order::Flush(reply)).is_ok() && done.recv() == Ok(true)
    }

    /// Reads earlier work and, if `open` accepts it, takes its file over.
    pub fn recover(
        &self,
        path: &Path,
        open: impl FnOnce(Keepsake) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let slot = Slot::take(path)?;
        open(
            stored::read::<Record>(path)?
                .decode()
                .map_err(|error| stored::set_aside(path, error))?,
        )?;
        _ = self.orders.send(Order::Adopt(slot));
        Ok(())
    }
}

struct Writer {
    folder: PathBuf,
    slot: Option<Slot>,
    encoder: Encoder,
    written: Option<Keepsake>,
    healthy: bool,
}

impl Writer {
    fn run(mut self, inbox: &Receiver<Order>, failed: impl Fn(String)) {
        let (mut pending, mut last_write, mut rest) =
            (None::<Box<Keepsake>>, Instant::now(), Duration::ZERO);
        loop {
            let wait = match &pending {
                Some(keepsake) if self.has_new_edits(keepsake) => rest.min(LONGEST_WAIT_FOR_EDITS),
                Some(_) => rest,
                None => Duration::MAX,
            };
            let order = inbox.recv_timeout(wait.saturating_sub(last_write.elapsed()));
            let closed = matches!(order, Err(std::sync::mpsc::RecvTimeoutError::Disconnected));
            let reply = match order {
                Ok(Order::Keep(keepsake)) => {
                    pending = Some(keepsake);
                    continue;
                }
                Ok(Order::Adopt(slot)) => {
                    // The user has been asked about what the old slot held.
                    self.slot.replace(slot).into_iter().for_each(Slot::delete);
                    pending = None;
                    continue;
                }
                Ok(Order::Flush(reply)) => Some(reply),
                Err(_) => None,
            };
            let retry = self.written.clone().filter(|_| !self.healthy && reply.is_some());
            if let Some(keepsake) = pending.take().map(|keepsake| *keepsake).or(retry) {
                let started = Instant::now();
                let outcome = self.write(keepsake);
                if let (Err(error), true) =
                    (&outcome, std::mem::replace(&mut self.healthy, outcome.is_ok()))
                {
                    failed(format!(
                        "cannot keep a copy of your work in {}: {error}",
                        self.folder.display()
                    ));
                }
                (last_write, rest) = (
                    Instant::now(),
                    (REST_PER_WRITE * started.elapsed()).clamp(RESTS[0], RESTS[1]),
                );
            }
            reply.map(|reply| reply.send(self.healthy));
            if closed {
                return;
            }
        }
    }

    fn has_new_edits(&self, keepsake: &Keepsake) -> bool {
        let edits = |keepsake: &Keepsake| {
            (keepsake.position.story.clone(), keepsake.position.notes.clone())
        };
        self.written.as_ref().is_none_or(|written| edits(written) != edits(keepsake))
    }

    fn write(&mut self, mut keepsake: Keepsake) -> io::Result<()> {
        keepsake
            .snapshot
            .take_if(|snapshot| snapshot.document.pattern().bytes() > LARGEST_SNAPSHOT);
        let keepsake = self.written.insert(keepsake);
        let slot = match &mut self.slot {
            Some(slot) => slot,
            none => none.insert(Slot::create(&self.folder)?),
        };
        let file = keepsake.saved_as.as_deref().or(keepsake.position.story.origin.file.as_deref());
        let about = About {
            title: super::title(&keepsake.position.notes, file),
            unsaved: keepsake.unsaved,
        };
        stored::write(&slot.path, &about, &self.encoder.encode(keepsake))
    }
}
