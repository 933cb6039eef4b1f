import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0005_paragraph_reasons'),
    ]

    operations = [
        migrations.AddField(
            model_name='assignment',
            name='final',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='gold',
            name='returned',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='gold',
            name='undoes',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.gold'),
        ),
        migrations.AddField(
            model_name='handout',
            name='comment',
            field=models.TextField(blank=True),
        ),
        migrations.CreateModel(
            name='VoidedAnswer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('annotation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.annotation')),
                ('decision', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='voided', to='annotation.gold')),
            ],
        ),
    ]
