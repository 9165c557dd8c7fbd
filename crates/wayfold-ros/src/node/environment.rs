//! What ROS's environment variables ask of a node.

use std::net::Ipv4Addr;

use anyhow::{Context as _, Result, bail, ensure};
use ros2_client::dds::rustdds::DomainParticipantBuilder;
use ros2_client::{Context, ServiceMapping};

pub(super) struct Environment {
    pub domain: u16,
    pub is_local: bool,
    /// How requests and replies are matched, which differs between middlewares.
    pub mapping: ServiceMapping,
    /// In lower case, such as `jazzy`.
    pub release: String,
}

impl Environment {
    /// `variable` gives a value by its name.
    pub fn read(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        /// The greatest whose ports fit in 16 bits.
        const LAST_DOMAIN: u16 = 232;
        let text =
            |name, usual: &str| variable(name).filter(|value| !value.is_empty()).unwrap_or(usual.to_owned());
        let domain = text("ROS_DOMAIN_ID", "0").parse().ok().filter(|&domain| domain <= LAST_DOMAIN);
        let is_local = match text("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET").as_str() {
            "LOCALHOST" => true,
            "SUBNET" | "SYSTEM_DEFAULT" => text("ROS_LOCALHOST_ONLY", "0") == "1",
            other => bail!(
                "ROS_AUTOMATIC_DISCOVERY_RANGE is {other}; this node finds its robot only with SUBNET or LOCALHOST"
            ),
        };
        let middleware = text("RMW_IMPLEMENTATION", "rmw_fastrtps_cpp");
        ensure!(
            !middleware.contains("zenoh"),
            "RMW_IMPLEMENTATION is {middleware}, but this node speaks only DDS"
        );
        ensure!(
            text("ROS_SECURITY_ENABLE", "false") != "true",
            "ROS_SECURITY_ENABLE is true, but this node has no DDS security"
        );
        Ok(Self {
            domain: domain
                .with_context(|| format!("ROS_DOMAIN_ID must be a number from 0 to {LAST_DOMAIN}"))?,
            is_local,
            mapping: if middleware.contains("cyclone") {
                ServiceMapping::Cyclone
            } else {
                ServiceMapping::Enhanced
            },
            release: text("ROS_DISTRO", "jazzy").to_lowercase(),
        })
    }

    /// A new DDS participant.
    pub fn context(&self) -> Result<Context> {
        let builder = DomainParticipantBuilder::new(self.domain);
        let builder = if self.is_local { builder.with_only_networks([Ipv4Addr::LOCALHOST]) } else { builder };
        Context::from_domain_participant(builder.build().context("cannot open DDS's sockets")?)
            .context("cannot join the ROS domain")
    }

    /// Nav2 sends `TwistStamped` from Kilted on.
    pub fn stamps_velocities(&self) -> bool {
        self.release.as_str() > "jazzy"
    }
}

#[test]
fn the_variables_are_read_or_refused() {
    let read = |name: &str, value: &str| Environment::read(|asked| (asked == name).then(|| value.to_owned()));
    assert_eq!(read("ROS_DOMAIN_ID", "42").unwrap().domain, 42);
    assert!(
        read("ROS_LOCALHOST_ONLY", "1").unwrap().is_local && !read("ROS_DOMAIN_ID", "").unwrap().is_local
    );
    assert!(
        read("ROS_DISTRO", "kilted").unwrap().stamps_velocities()
            && !read("ROS_DISTRO", "humble").unwrap().stamps_velocities()
    );
    for (name, value) in [
        ("ROS_DOMAIN_ID", "233"),
        ("ROS_AUTOMATIC_DISCOVERY_RANGE", "OFF"),
        ("RMW_IMPLEMENTATION", "rmw_zenoh_cpp"),
    ] {
        assert!(read(name, value).err().unwrap().to_string().contains(name));
    }
}
