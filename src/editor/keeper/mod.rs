//! Keeps the work on disk as it changes, from a thread of its own, and brings it back.

mod record;
mod slot;

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Weak,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    time::{Duration, Instant},
};

pub use slot::{Earlier, earlier_work};

use super::{
    history::{Origin, Position, Snapshot},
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
    /// What follows from this origin is written here.
    Adopt(Weak<Origin>, Slot),
    Discard,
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
            homes: Vec::new(),
            encoder: Encoder::default(),
            latest: None,
            urgent: false,
            discarded: false,
            healthy: true,
            last_write: Instant::now(),
            rest: Duration::ZERO,
            failed: Box::new(failed),
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || writer.run(&inbox))?;
        Ok(Self { orders })
    }

    pub fn keep(&self, keepsake: Keepsake) {
        _ = self.orders.send(Order::Keep(Box::new(keepsake)));
    }

    /// Lets the next work take this one's place on disk, though it is unsaved.
    pub fn discard(&self) {
        _ = self.orders.send(Order::Discard);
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
        let keepsake = stored::read::<Record>(path)?
            .decode()
            .map_err(|error| stored::set_aside(path, error))?;
        let origin = Arc::downgrade(&keepsake.position.story.origin);
        open(keepsake)?;
        _ = self.orders.send(Order::Adopt(origin, slot));
        Ok(())
    }
}

/// The file of one origin and all that followed from it.
struct Home {
    origin: Weak<Origin>,
    /// `None` until it is first written.
    slot: Option<Slot>,
    /// It has unsaved work that the user has not given up.
    is_precious: bool,
}

struct Writer {
    folder: PathBuf,
    /// The last is the present one. The others hold work that undo or a hasty Open left behind.
    homes: Vec<Home>,
    encoder: Encoder,
    /// With whether it is still to be written.
    latest: Option<(Keepsake, bool)>,
    /// Whether that has edits which are not on disk.
    urgent: bool,
    discarded: bool,
    healthy: bool,
    last_write: Instant,
    rest: Duration,
    failed: Box<dyn Fn(String) + Send>,
}

impl Writer {
    fn run(mut self, inbox: &Receiver<Order>) {
        loop {
            let wait = match &self.latest {
                Some((_, true)) if self.urgent => self.rest.min(LONGEST_WAIT_FOR_EDITS),
                Some((_, true)) => self.rest,
                _ => Duration::MAX,
            };
            match inbox.recv_timeout(wait.saturating_sub(self.last_write.elapsed())) {
                Ok(Order::Keep(keepsake)) => self.take(*keepsake),
                Ok(Order::Adopt(origin, slot)) => {
                    self.leave_home();
                    self.homes.push(Home { origin, slot: Some(slot), is_precious: true });
                }
                Ok(Order::Discard) => self.discarded = true,
                Ok(Order::Flush(reply)) => {
                    self.latest.iter_mut().for_each(|(_, pending)| *pending |= !self.healthy);
                    self.write();
                    _ = reply.send(self.healthy);
                }
                Err(RecvTimeoutError::Timeout) => self.write(),
                Err(RecvTimeoutError::Disconnected) => return self.write(),
            }
        }
    }

    fn take(&mut self, keepsake: Keepsake) {
        let origin = Arc::downgrade(&keepsake.position.story.origin);
        if self.homes.last().is_none_or(|home| !home.origin.ptr_eq(&origin)) {
            self.leave_home();
            let earlier = self.homes.extract_if(.., |home| home.origin.ptr_eq(&origin)).next();
            self.homes.push(earlier.unwrap_or(Home { origin, slot: None, is_precious: false }));
        }
        let edits = |keepsake: &Keepsake| {
            (keepsake.position.story.clone(), keepsake.position.notes.clone())
        };
        let edited =
            self.latest.as_ref().is_none_or(|(latest, _)| edits(latest) != edits(&keepsake));
        self.homes.last_mut().into_iter().for_each(|home| home.is_precious = keepsake.unsaved);
        (self.urgent, self.discarded) = (self.urgent || edited, self.discarded && !edited);
        self.latest = Some((keepsake, true));
    }

    /// Other work is taking the present work's place.
    fn leave_home(&mut self) {
        let discarded = std::mem::take(&mut self.discarded);
        match self.homes.pop_if(|home| discarded || !home.is_precious) {
            Some(home) => home.slot.into_iter().for_each(Slot::delete),
            None => self.write(),
        }
        self.latest = None;
    }

    fn write(&mut self) {
        let (Some((keepsake, pending @ true)), Some(home)) =
            (&mut self.latest, self.homes.last_mut())
        else {
            return;
        };
        (*pending, self.urgent) = (false, false);
        let started = Instant::now();
        keepsake
            .snapshot
            .take_if(|snapshot| snapshot.document.pattern().bytes() > LARGEST_SNAPSHOT);
        let file = keepsake.saved_as.as_deref().or(keepsake.position.story.origin.file.as_deref());
        let about = About {
            title: super::title(&keepsake.position.notes, file),
            unsaved: keepsake.unsaved,
        };
        let slot = home.slot.take().map_or_else(|| Slot::create(&self.folder), Ok);
        let outcome = slot.and_then(|slot| {
            stored::write(&home.slot.insert(slot).path, &about, &self.encoder.encode(keepsake))
        });
        if let (Err(error), true) =
            (&outcome, std::mem::replace(&mut self.healthy, outcome.is_ok()))
        {
            (self.failed)(format!(
                "cannot keep a copy of your work in {}: {error}",
                self.folder.display()
            ));
        }
        (self.last_write, self.rest) =
            (Instant::now(), (REST_PER_WRITE * started.elapsed()).clamp(RESTS[0], RESTS[1]));
    }
}
