//! `wayfold fuzzy plot`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use fuzzy_core::Design;

use super::files::{EngineArg, commit, has_extension};
use super::values::{self, Setting};

#[derive(Args)]
pub struct Plot {
    #[command(flatten)]
    source: EngineArg,
    /// A picture to write: .svg or .png. Repeat it for several
    #[arg(short, long = "output", value_name = "FILE", required = true)]
    outputs: Vec<PathBuf>,
    /// The one or two inputs that the surface is drawn over [default: the first two that --at does not hold]
    #[arg(long, value_name = "INPUT", value_delimiter = ',')]
    over: Vec<String>,
    /// Where another input is held [default: the middle of its range]
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::setting, value_delimiter = ',')]
    at: Vec<Setting>,
}

enum Image {
    Svg,
    Png,
}

impl Plot {
    pub fn run(&self) -> Result<()> {
        let mut files = self.source.create_all(&self.outputs, Image::of)?;
        let source = self.source.load()?;
        let (engine, design) = (source.engine(), source.engine().design());
        let given = values::assign(design, &self.at)?;
        let middle = |[low, high]: [f64; 2]| low.midpoint(high);
        let held: Vec<_> = given
            .iter()
            .zip(design.inputs)
            .map(|(value, input)| value.unwrap_or_else(|| middle(input.extent())))
            .collect();
        let title = &self.source.engine.file_name().unwrap_or_default().to_string_lossy();
        let plot = crate::fuzzy::Plot { title, engine, varied: &self.varied(design, &given)?, held: &held };
        let drawing = plot.drawing().with_context(|| self.source.engine.display().to_string())?;
        files.iter_mut().try_for_each(|file| match file.kind {
            Image::Svg => file.write(drawing.svg().as_bytes()),
            Image::Png => file.write(&drawing.png()),
        })?;
        commit(files)
    }

    fn varied(&self, design: &Design<'_>, given: &[Option<f64>]) -> Result<Vec<usize>> {
        let mut varied =
            self.over.iter().map(|name| values::input_named(design, name)).collect::<Result<Vec<_>>>()?;
        ensure!(
            varied.iter().all(|&input| given[input].is_none()),
            "an input cannot be in both --over and --at"
        );
        ensure!(
            varied.len() < 2 || (varied.len() == 2 && varied[0] != varied[1]),
            "--over takes one input, or two different ones"
        );
        if varied.is_empty() {
            varied.extend((0..given.len()).filter(|&input| given[input].is_none()).take(2));
        }
        ensure!(!varied.is_empty(), "--at holds every input, which leaves none to draw the surface over");
        Ok(varied)
    }
}

impl Image {
    fn of(path: &Path) -> Result<Self> {
        let (svg, png) = (
            has_extension(path, "svg").then_some(Self::Svg),
            has_extension(path, "png").then_some(Self::Png),
        );
        svg.or(png).context("its name must end in .svg or .png")
    }
}
