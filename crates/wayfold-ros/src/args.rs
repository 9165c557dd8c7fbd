//! ROS's conventions for a node's command line: `--ros-args`, with its name, namespace, remappings and `use_sim_time`.

use anyhow::{Context, Result, bail};

/// What follows `--ros-args`.
#[derive(Clone, Debug, PartialEq)]
pub struct RosArgs {
    pub(crate) node: String,
    /// It begins with a slash, and is otherwise empty for the root.
    pub(crate) namespace: String,
    pub(crate) use_sim_time: bool,
    remappings: Vec<[String; 2]>,
}

impl RosArgs {
    /// Takes ROS's arguments out of a command line, and leaves the program's own.
    pub fn extract(arguments: &mut Vec<String>) -> Result<Self> {
        let mut args = Self {
            node: "wayfold".to_owned(),
            namespace: "/".to_owned(),
            use_sim_time: false,
            remappings: Vec::new(),
        };
        let (mut words, mut is_ros) = (std::mem::take(arguments).into_iter(), false);
        while let Some(word) = words.next() {
            let mut value = || words.next().with_context(|| format!("{word} needs a value"));
            match word.as_str() {
                "--ros-args" => is_ros = true,
                _ if !is_ros => arguments.push(word),
                "--" => is_ros = false,
                "-r" | "--remap" => args.remap(&value()?)?,
                "-p" | "--param" => args.set(&value()?)?,
                // Launch files add these.
                "--log-level" | "--log-config-file" | "-e" | "--enclave" => _ = value()?,
                _ if word.starts_with("--enable-") || word.starts_with("--disable-") => {}
                "--params-file" => bail!(
                    "--params-file is not read; give Nav2's file as the first argument, and -p use_sim_time:=true"
                ),
                _ => bail!("{word} is not one of ROS's arguments; a remapping needs -r before it"),
            }
        }
        Ok(args)
    }

    /// The two sides of `[node:]from:=to`; none if it is for another node.
    fn rule<'a>(&self, rule: &'a str) -> Result<Option<[&'a str; 2]>> {
        let (from, to) =
            rule.split_once(":=").with_context(|| format!("{rule} must have the form from:=to"))?;
        let from = from.trim_start_matches("rostopic://");
        Ok(from
            .split_once(':')
            .map_or(Some(from), |(node, from)| (node == self.node).then_some(from))
            .map(|from| [from, to]))
    }

    fn remap(&mut self, rule: &str) -> Result<()> {
        match self.rule(rule)? {
            Some(["__node" | "__name", name]) => name.clone_into(&mut self.node),
            Some(["__ns", namespace]) => self.namespace = format!("/{}", namespace.trim_matches('/')),
            names => self.remappings.extend(names.map(|names| names.map(str::to_owned))),
        }
        Ok(())
    }

    fn set(&mut self, rule: &str) -> Result<()> {
        match self.rule(rule)? {
            Some(["use_sim_time", value]) => {
                self.use_sim_time =
                    value.to_lowercase().parse().context("use_sim_time must be true or false")?
            }
            Some([name, _]) => bail!(
                "there is no parameter {name}; the only one is use_sim_time, and the rest is in the node's file"
            ),
            None => {}
        }
        Ok(())
    }

    /// The full name of a topic or an action, after the first remapping that matches it.
    pub fn resolve(&self, name: &str) -> String {
        let full = self.expand(name);
        self.remappings
            .iter()
            .find(|[from, _]| self.expand(from) == full)
            .map_or(full, |[_, to]| self.expand(to))
    }

    fn expand(&self, name: &str) -> String {
        let namespace = self.namespace.trim_end_matches('/');
        match name.strip_prefix('~') {
            Some(private) => format!("{namespace}/{}{private}", self.node),
            None if name.starts_with('/') => name.to_owned(),
            None => format!("{namespace}/{name}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extract(line: &str) -> Result<(RosArgs, Vec<String>)> {
        let mut words = line.split(' ').map(str::to_owned).collect();
        Ok((RosArgs::extract(&mut words)?, words))
    }

    #[test]
    fn names_are_expanded_and_remapped_as_rcl_does() {
        let line = "a.toml --ros-args -r scan:=lidar/front -r /tf:=tf -r other:odom:=x -r wayfold:plan:=~/plan -r __ns:=/bot -- -o b";
        let (args, rest) = extract(line).unwrap();
        assert_eq!(rest, ["a.toml", "-o", "b"]);
        assert_eq!(
            ["scan", "/bot/scan", "/tf", "odom", "plan", "/clock"].map(|name| args.resolve(name)),
            ["/bot/lidar/front", "/bot/lidar/front", "/bot/tf", "/bot/odom", "/bot/wayfold/plan", "/clock"]
        );
    }

    #[test]
    fn what_would_be_ignored_is_refused() {
        assert!(extract("--ros-args -p use_sim_time:=True --log-level info").unwrap().0.use_sim_time);
        for line in
            ["-p speed:=3", "-p use_sim_time:=1", "scan:=laser", "-r scan", "-r", "--params-file p.yaml"]
        {
            assert!(extract(&format!("--ros-args {line}")).is_err(), "{line}");
        }
    }
}
