//! The camera in motion.

use num_bigint::BigUint;

use crate::{
    analysis::Motion,
    pattern::{Point, Rect},
    render::Camera,
    rule::Grid,
};

/// In this many seconds a glide covers 63% of what is left.
const GLIDE_TIME: f64 = 0.05;

enum Glide {
    Zoom {
        to: f64,
        pixel: [f64; 2],
    },
    To(Camera),
    /// At once, as soon as the field's size is known.
    Cut(Rect),
}

#[derive(Default)]
pub struct View {
    pub camera: Camera,
    pub keep_fitting: bool,
    /// The generation that the camera is placed for, and the motion that it keeps pace with.
    following: Option<(BigUint, Motion)>,
    glide: Option<Glide>,
    /// The first pattern is the gun, whose gliders need room.
    welcoming: bool,
}

impl View {
    pub fn leave_room_for_gliders(&mut self) {
        self.welcoming = true;
    }

    pub fn frame_new_pattern(&mut self, bounds: Option<Rect>, grid: Grid) {
        let world = grid.x.cells().zip(grid.y.cells());
        let world = world
            .map(|(x, y)| Rect::between(Point::new(x.start, y.start), &Point::new(x.end, y.end)));
        let mut rect = bounds.or(world).unwrap_or_else(home);
        if std::mem::take(&mut self.welcoming) {
            rect = Rect::new(rect.corner, rect.width + 18, rect.height + 27);
        }
        (self.glide, self.following) = (Some(Glide::Cut(rect)), None);
    }

    pub fn following(&self) -> Option<&(BigUint, Motion)> {
        self.following.as_ref()
    }

    pub fn follow(&mut self, ship: Option<(BigUint, Motion)>) {
        self.keep_fitting &= ship.is_none();
        self.following = ship;
    }

    pub fn keep_up(&mut self, generation: &BigUint) {
        if let Some((then, motion)) = &mut self.following {
            self.camera.follow(*motion, then, generation);
            if let Some(Glide::To(target)) = &mut self.glide {
                target.follow(*motion, then, generation);
            }
            *then = generation.clone();
        }
    }

    pub fn fit(&mut self, bounds: Option<&Rect>) {
        self.glide = Some(Glide::To(self.camera.fitted(bounds.unwrap_or(&home()))));
    }

    /// Fits `rect` if part of it is out of sight.
    pub fn reveal(&mut self, rect: &Rect) {
        if !self.camera.visible().contains(rect) {
            self.fit(Some(rect));
        }
    }

    /// A pattern that was in full view stays so.
    pub fn resize(&mut self, size: [f64; 2], bounds: Option<&Rect>) {
        if size != self.camera.size {
            let was_whole = bounds
                .filter(|bounds| self.glide.is_none() && self.camera.visible().contains(bounds));
            self.camera.size = size;
            was_whole.into_iter().for_each(|bounds| self.reveal(bounds));
        }
    }

    /// Doubles the zoom `doublings` times about `pixel`, or else about the middle.
    pub fn zoom_by(&mut self, doublings: f64, pixel: Option<[f64; 2]>) {
        let from =
            if let Some(Glide::Zoom { to, .. }) = self.glide { to } else { self.camera.zoom() };
        let pixel = pixel.unwrap_or(self.camera.size.map(|pixels| (pixels / 2.0).floor()));
        self.glide = Some(Glide::Zoom { to: Camera::clamp_zoom(from + doublings), pixel });
        self.keep_fitting = false;
    }

    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.camera.pan(pixels);
        self.glide.take_if(|glide| matches!(glide, Glide::To(_)));
        self.keep_fitting = false;
    }

    /// Moves on by `seconds`, and tells whether there is further to go.
    pub fn animate(&mut self, seconds: f64, bounds: Option<&Rect>) -> bool {
        if self.keep_fitting && bounds.is_some() && !matches!(self.glide, Some(Glide::Cut(_))) {
            self.fit(bounds);
        }
        let share = 1.0 - (-seconds / GLIDE_TIME).exp();
        let arrived = match &self.glide {
            None => true,
            Some(Glide::To(target)) => self.camera.approach(target, share),
            Some(Glide::Cut(rect)) => {
                self.camera = self.camera.fitted(rect);
                true
            }
            Some(Glide::Zoom { to, pixel }) => {
                let gap = to - self.camera.zoom();
                let close = gap.abs() < 0.005;
                self.camera.zoom_at(if close { *to } else { to - gap * (1.0 - share) }, *pixel);
                close
            }
        };
        self.glide.take_if(|_| arrived);
        !arrived
    }
}

/// What to show of an empty plane.
fn home() -> Rect {
    Rect::new(Point::new(-1, -1), 2, 2)
}
