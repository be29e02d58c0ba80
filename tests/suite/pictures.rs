//! `herschel render`, decoded again.

use std::{fs::File, io::BufReader, path::Path};

use herschel::{library::built_in, render::Theme};

use crate::{golly::at_origin, support::*};

fn render(arguments: &str, path: &Path) -> String {
    let output = herschel()
        .arg("render")
        .args(arguments.split(' '))
        .arg("-o")
        .arg(path)
        .env("WGPU_BACKEND", "noop")
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// Its size, and the pixels that are in the colour of a live or newborn cell.
pub fn live_pixels(path: &Path, theme: Theme) -> ([u32; 2], Cells) {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let png::OutputInfo { width, height, .. } = reader.next_frame(&mut pixels).unwrap();
    let live = [theme.colours().live, theme.colours().newborn].map(|colour| colour.rgb());
    let places = (0..).zip(pixels.as_chunks::<3>().0).filter(|(_, pixel)| live.contains(pixel));
    (
        [width, height],
        places.map(|(index, _)| (index % i64::from(width), index / i64::from(width))).collect(),
    )
}

pub fn frames(path: &Path) -> Vec<Vec<u8>> {
    let decoder = gif::DecodeOptions::new().read_info(File::open(path).unwrap()).unwrap();
    decoder.into_iter().map(|frame| frame.unwrap().buffer.into_owned()).collect()
}

#[test]
fn a_picture_shows_the_cells_of_its_generation_in_each_theme() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    let expected = at_origin(&naive::run(
        &cells_of(built_in::find("acorn").unwrap().cells()),
        Default::default(),
        150,
    ));
    for theme in Theme::ALL {
        render(&format!("acorn -g 150 --zoom 1 --size 301x200 --theme {theme:?}"), &path);
        let (size, live) = live_pixels(&path, theme);
        assert_eq!((size, at_origin(&live)), ([301, 200], expected.clone()), "{theme:?}");
    }
    render("glider --zoom 10 --no-grid", &path);
    assert!(matches!(live_pixels(&path, Theme::Midnight), ([70, 70], live) if live.len() == 500));
}

#[test]
fn an_animation_of_what_recurs_loops_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("film.gif");
    for (input, period) in [
        ("pentadecathlon", 15),
        ("glider -z 7", 4),
        ("sir-robin -z 3", 6),
        ("two-engine-cordership -z 1:4", 96),
        ("gosper-glider-gun -z 2", 30),
    ] {
        assert!(
            render(input, &path).contains(&format!("{period} frames that loop exactly")),
            "{input}"
        );
        let once = frames(&path);
        render(&format!("{input} -g {}", 2 * period), &path);
        assert!(frames(&path) == [&once[..], &once].concat() && once[0] != once[1], "{input}");
    }
    assert!(render("r-pentomino -g 20 --step 4", &path).ends_with(", 5 frames\n"));
}

#[test]
fn a_distant_animation_leaves_out_no_cell() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("film.gif");
    let first = cells_of(built_in::find("r-pentomino").unwrap().cells());
    for start in 100..108 {
        let report = render(&format!("r-pentomino --start {start} -g 2 -z 1:8"), &path);
        let width: i64 = report.split(' ').next().unwrap().parse().unwrap();
        let lit = (0..).zip(frames(&path).remove(0)).filter(|(_, colour)| *colour != 0);
        let lit = at_origin(&lit.map(|(index, _)| (index % width, index / width)).collect());
        let cells = naive::run(&first, Default::default(), start);
        let pixels = |slip: i64| {
            let pixel = |(x, y): &(i64, i64)| ((x + slip % 8) >> 3, (y + slip / 8) >> 3);
            at_origin(&cells.iter().map(pixel).collect())
        };
        assert!((0..64).any(|slip| pixels(slip) == lit), "{start}");
    }
}

/// Its bounds come from a few frames only. In Seeds this pattern spreads at the speed of light.
#[test]
fn the_last_frame_of_a_distant_animation_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("film.gif");
    let lit = |frame: &Vec<u8>| frame.iter().filter(|&&colour| colour != 0).count();
    for generations in [31, 32, 33, 48, 64, 79] {
        let film = format!("soup:9x9:3 --rule B2/S -g {generations} -z 1:16");
        render(&format!("{film} --size 64x64"), &path);
        let roomy: Vec<_> = frames(&path).iter().map(lit).collect();
        render(&film, &path);
        assert_eq!(frames(&path).iter().map(lit).collect::<Vec<_>>(), roomy, "{generations}");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, name, cause) in [
        ("glider --size 20000x10", "a.png", "at most 16384 pixels"),
        ("glider -g 1e9", "a.gif", "at most 10000 frames"),
        ("glider -z 1:3", "a.png", "power of two"),
        ("glider", "a.jpg", ".png or .gif"),
    ] {
        assert!(render(arguments, &folder.path().join(name)).contains(cause), "{arguments}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
