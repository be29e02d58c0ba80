//! What can be typed.

use std::{ffi::OsString, path::PathBuf, time::Duration};

use anyhow::Context;
use clap::{
    Args, CommandFactory, Parser,
    error::{ContextKind, ErrorKind},
};
use num_bigint::BigUint;

use crate::{
    editor::{kernels, stored::Folders},
    engine::{Choice, Machine},
    format::Options,
    library::Input,
    numbers::parse_count,
    render::{Theme, export::Zoom},
};

const INPUT_HELP: &str =
    "A pattern file, - for standard input, a name from the library, an apgcode, or soup:WxH[:SEED]";

/// Conway's Game of Life on the GPU. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "herschel", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub subcommand: Option<Subcommand>,
    #[arg(help = INPUT_HELP)]
    input: Option<OsString>,
    #[command(flatten)]
    pub setup: Setup,
}

impl Arguments {
    /// Exits after help or wrong usage.
    pub fn read() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            // clap takes any second word for a misplaced command, also in `rnu gun.rle`.
            let (ErrorKind::ArgumentConflict, Some(word)) =
                (error.kind(), error.get(ContextKind::InvalidSubcommand))
            else {
                error.exit()
            };
            let message = format!(
                "unexpected '{word}': the window opens one pattern, and a command such as `run` comes first"
            );
            Self::command().error(ErrorKind::ArgumentConflict, message).exit()
        })
    }

    pub fn input(&self) -> anyhow::Result<Option<Input>> {
        Ok(self.input.as_deref().map(Input::parse).transpose()?)
    }
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Advance a pattern without a window, and report or save the result
    Run(Run),
    /// Find out what a pattern is, by running it
    Identify(Identify),
    /// List the periods and velocities in the library, and in a folder of patterns
    Atlas(Atlas),
    /// Draw a pattern as a PNG picture or an animated GIF
    Render(Render),
    /// Measure generations a second
    Bench(Bench),
    /// Check and time every variant of the GPU kernel, and remember the fastest
    Tune(Tune),
    /// Print a script that lets a shell complete these commands
    Completions { shell: clap_complete::Shell },
    /// Add Herschel to a Linux desktop's menu, and open pattern files with it
    Desktop,
}

#[derive(Args)]
pub struct Setup {
    /// auto, gpu, cpu or hashlife. A named engine runs or fails; it is never swapped
    #[arg(long, short, default_value = "auto", value_name = "E")]
    pub engine: Choice,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Reading {
    /// Replace the input's rule, as in B36/S23, Seeds, or B3/S23:T512,512 for a torus
    #[arg(long, short, value_name = "R")]
    rule: Option<String>,
    /// Which pattern to open in a zip file that holds several
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    /// The most memory for an engine, in megabytes or as in 4G [default: a safe share]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

impl Reading {
    /// An unsupported rule is an error in the work asked for, not in the way it was asked.
    pub fn options(&self) -> anyhow::Result<Options> {
        Ok(Options {
            rule: self.rule.as_deref().map(str::parse).transpose()?,
            member: self.member.clone(),
        })
    }

    pub fn machine(&self) -> Machine {
        kernels::remembering(Machine::new(self.memory), Folders::usual())
    }
}

#[derive(Args)]
pub struct Run {
    #[arg(help = INPUT_HELP)]
    pub input: OsString,
    /// How far to advance: 1000, 1,000,000, 1e6, 10^30 or 2^40
    #[arg(long, short, default_value = "0", value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub generations: BigUint,
    #[command(flatten)]
    pub setup: Setup,
    /// Save the result, in the format of the extension; - writes RLE to standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Identify {
    #[arg(help = INPUT_HELP)]
    pub input: OsString,
    /// Confirm this period, instead of searching for one
    #[arg(long, short, value_name = "P", value_parser = parse_span)]
    pub period: Option<u64>,
    /// Give up after this long [default: 30, or never with --period]
    #[arg(long, short, value_name = "S", value_parser = parse_seconds)]
    pub seconds: Option<Duration>,
    #[command(flatten)]
    pub reading: Reading,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Atlas {
    /// Patterns to add to the library's [default: the folders added in the window]
    pub folder: Option<PathBuf>,
    /// Give up on a file after this long [default: 0.25]
    #[arg(long, short, value_name = "S", value_parser = parse_seconds)]
    pub seconds: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Render {
    #[arg(help = INPUT_HELP)]
    pub input: OsString,
    /// A name that ends in .png or .gif
    #[arg(long, short, value_name = "FILE")]
    pub output: PathBuf,
    /// How far to advance for a picture, or an animation's length [default: 0, or one whole period]
    #[arg(long, short, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub generations: Option<BigUint>,
    /// Generations to leave out at the start
    #[arg(long, default_value = "0", value_name = "N", value_parser = parse_count)]
    pub start: BigUint,
    /// In pixels, as in 800x600 [default: to suit the pattern]
    #[arg(long, value_name = "WxH", value_parser = parse_sides)]
    pub size: Option<[u32; 2]>,
    /// Pixels a cell, as in 8, or pixels to cells, as in 1:16 [default: to fit]
    #[arg(long, short, value_name = "Z")]
    pub zoom: Option<Zoom>,
    #[arg(long, short, value_enum, default_value_t, ignore_case = true)]
    pub theme: Theme,
    /// Generations from one frame to the next
    #[arg(long, default_value = "1", value_name = "N", value_parser = parse_span)]
    pub step: u64,
    /// Frames a second
    #[arg(long, default_value = "15", value_name = "N", value_parser = clap::value_parser!(u32).range(1..=50))]
    pub fps: u32,
    /// Leave out newborn colours and trails
    #[arg(long)]
    pub no_trails: bool,
    /// Leave out the grid's lines
    #[arg(long)]
    pub no_grid: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Bench {
    /// A pattern, as for run [default: soups of several sizes]
    pub input: Option<OsString>,
    /// How far each timed run advances [default: 1000]
    #[arg(long, short, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub generations: Option<BigUint>,
    #[command(flatten)]
    pub setup: Setup,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Tune {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

fn parse_span(text: &str) -> anyhow::Result<u64> {
    let period =
        u64::try_from(parse_count(text)?).ok().filter(|period| (1..=1 << 50).contains(period));
    period.context("it must be from 1 to 2^50")
}

fn parse_sides(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0);
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("write a size such as 800x600")
}

fn parse_seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_ascii_uppercase().trim_end_matches('B').trim_end_matches('I') {
        "K" => Some(10),
        "M" => Some(20),
        "G" => Some(30),
        "T" => Some(40),
        _ => unit.is_empty().then_some(20),
    };
    let size = number.trim().parse::<f64>().ok().filter(|size| *size > 0.0);
    let bytes = size.zip(shift).map(|(size, shift)| (size * 2_f64.powi(shift)) as u64);
    bytes.ok_or("write a size such as 500, 500M or 4G")
}
