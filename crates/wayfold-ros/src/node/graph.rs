//! A node in the ROS graph: its names, its qualities of service, and a thread that reads its subscriptions.

use std::sync::mpsc::SyncSender;

use anyhow::{Context as _, Result};
use futures::future::{BoxFuture, join_all};
use futures::{FutureExt, StreamExt};
use ros2_client::dds::rustdds::policy::ResourceLimits;
use ros2_client::dds::rustdds::{DomainParticipant, QosPolicies, Topic, TopicKind};
use ros2_client::qos::{Durability, History, WhenFull};
use ros2_client::{MessageTypeName, Name, Node, NodeName, NodeOptions, Publisher, QosProfile};
use wayfold_msgs::Message;

use super::environment::Environment;
use crate::RosArgs;

/// A best-effort reader matches any writer.
pub(super) const STREAM: QosProfile =
    QosProfile::subscription_default().history(History::KeepLast { depth: 50 });
/// A reliable writer matches any reader. It fails when it is full, since waiting would hold up the control loop.
pub(super) const RELIABLE: QosProfile = STREAM.reliability_reliable(WhenFull::Fail);
pub(super) const LATCHED: QosProfile = RELIABLE.durability(Durability::TransientLocal);

pub(super) struct Graph<'a> {
    pub node: Node,
    participant: DomainParticipant,
    args: &'a RosArgs,
    readers: Vec<BoxFuture<'static, ()>>,
}

impl<'a> Graph<'a> {
    /// A node with a DDS participant of its own. Its name ends in `suffix`.
    pub fn join(environment: &Environment, args: &'a RosArgs, suffix: &str) -> Result<Self> {
        let name = NodeName::new(&args.namespace, &format!("{}{suffix}", args.node))
            .context("the node's name or namespace is not valid")?;
        let options = NodeOptions::new().enable_rosout(false).start_parameter_services(false);
        let context = environment.context()?;
        let mut node = context
            .new_node(name, options)
            .map_err(|error| anyhow::anyhow!("cannot make the node: {error:?}"))?;
        let spinner = node.spinner()?;
        std::thread::spawn(|| futures::executor::block_on(spinner.spin()));
        Ok(Self { node, participant: context.domain_participant(), args, readers: Vec::new() })
    }

    /// After remapping.
    pub fn name(&self, name: &str) -> Result<Name> {
        let name = self.args.resolve(name);
        Name::parse(&name).with_context(|| format!("{name} is not a valid name"))
    }

    /// Without a limit of its own, RustDDS keeps a topic's last 64 messages whatever its depth, even if they are maps or clouds.
    /// It raises this limit to the depth.
    fn topic_to_read<M: Message>(&self, name: &str, qos: &QosProfile) -> Result<Topic> {
        let limits = ResourceLimits { max_samples: 1, max_instances: 1, max_samples_per_instance: 1 };
        let qos = QosPolicies::from(qos).modify_by(&QosPolicies::builder().resource_limits(limits).build());
        let (name, kind) = (format!("rt{}", self.name(name)?), MessageTypeName::new(M::NAME.0, M::NAME.1));
        Ok(self.participant.create_topic(name, kind.dds_msg_type(), &qos, TopicKind::NoKey)?)
    }

    pub fn publisher<M: Message>(&mut self, name: &str, qos: QosProfile) -> Result<Publisher<M>> {
        let topic =
            self.node.create_topic(&self.name(name)?, MessageTypeName::new(M::NAME.0, M::NAME.1), &qos)?;
        Ok(self.node.create_publisher(&topic, Some(qos))?)
    }

    /// Sends each message on as an event, or why it could not be decoded.
    pub fn subscribe<M: Message, E: Send + 'static>(
        &mut self,
        name: &str,
        qos: QosProfile,
        events: &SyncSender<Result<E, String>>,
        event: impl Fn(M) -> E + Send + 'static,
    ) -> Result<()> {
        let topic = self.topic_to_read::<M>(name, &qos)?;
        let (subscription, events, name) =
            (self.node.create_subscription::<M>(&topic, Some(qos))?, events.clone(), self.args.resolve(name));
        let reader = async move {
            let mut messages = std::pin::pin!(subscription.async_stream());
            while let Some(message) = messages.next().await {
                let message = message.map(|(message, _)| event(message));
                if events
                    .send(message.map_err(|error| format!("a message on {name} is malformed: {error}")))
                    .is_err()
                {
                    break;
                }
            }
        };
        self.readers.push(reader.boxed());
        Ok(())
    }

    /// Begins to read all that has been subscribed to.
    pub fn listen(&mut self) {
        let readers = std::mem::take(&mut self.readers);
        std::thread::spawn(|| futures::executor::block_on(join_all(readers)));
    }
}
