//! `herschel desktop`: the menu entry, icon and file types that a Linux desktop looks for.

use std::{fs, io::Write, process::Command};

use anyhow::{Context, ensure};
use etcetera::BaseStrategy;

pub fn install(out: &mut impl Write) -> anyhow::Result<()> {
    ensure!(cfg!(not(any(windows, target_os = "macos"))), "this is for Linux and BSD desktops");
    let data = etcetera::base_strategy::Xdg::new()?.data_dir();
    let program = std::env::current_exe()?;
    let program = program
        .to_str()
        .filter(|path| !path.contains(char::is_control))
        .context("this program's path cannot be written in a menu entry")?;
    // The argument is quoted, and then the whole line is escaped.
    let quoted = ['\\', '"', '`', '$'].iter().fold(program.replace('%', "%%"), |path, special| {
        path.replace(*special, &format!("\\{special}"))
    });
    let entry = include_str!("../../assets/herschel.desktop")
        .replace("Exec=herschel", &format!("Exec=\"{}\"", quoted.replace('\\', r"\\")));
    for (folder, name, contents) in [
        ("applications", "herschel.desktop", entry.as_bytes()),
        ("icons/hicolor/256x256/apps", "herschel.png", include_bytes!("../../assets/icon.png")),
        ("mime/packages", "herschel.xml", include_bytes!("../../assets/file-types.xml")),
    ] {
        let path = data.join(folder).join(name);
        fs::create_dir_all(data.join(folder))
            .and_then(|()| fs::write(&path, contents))
            .with_context(|| format!("cannot write {}", path.display()))?;
        writeln!(out, "wrote {}", path.display())?;
    }
    for (tool, folder) in
        [("update-mime-database", "mime"), ("update-desktop-database", "applications")]
    {
        if !Command::new(tool)
            .arg(data.join(folder))
            .output()
            .is_ok_and(|output| output.status.success())
        {
            eprintln!(
                "warning: {tool} could not be run, so pattern files may not open with a click"
            );
        }
    }
    Ok(())
}
